# Terraform's facts reach the add-ons as labels and annotations of each cluster. The labels choose which add-ons a
# cluster gets, and the annotations fill in their values. In your own call, the ids come from other modules.

module "argocd" {
  source  = "../.."
  install = true

  hostname      = "argocd.example.com"
  ingress       = { class = "traefik" }
  admin_enabled = true

  cluster_metadata = {
    labels      = { environment = "prod", load_balancer_controller = "true" }
    annotations = { cluster_name = "prod", region = var.region, vpc_id = "vpc-0123456789abcdef0" }
  }

  # Argo CD logs in to this EKS cluster with the IAM role of its own pods, which must be able to assume roleARN.
  clusters = {
    staging = {
      server = var.staging_endpoint
      config = {
        awsAuthConfig   = { clusterName = "staging", roleARN = "arn:aws:iam::111122223333:role/argocd" }
        tlsClientConfig = { caData = var.staging_ca_certificate }
      }
      labels      = { environment = "staging", load_balancer_controller = "true" }
      annotations = { cluster_name = "staging", region = var.region, vpc_id = "vpc-0fedcba9876543210" }
    }
  }

  application_sets = {
    load-balancer-controller = {
      goTemplate        = true
      goTemplateOptions = ["missingkey=error"]
      generators        = [{ clusters = { selector = { matchLabels = { load_balancer_controller = "true" } } } }]
      template = {
        metadata = { name = "load-balancer-controller-{{ .nameNormalized }}" }
        spec = {
          source = {
            repoURL        = "https://aws.github.io/eks-charts"
            chart          = "aws-load-balancer-controller"
            targetRevision = "1.13.4"
            helm = {
              releaseName = "aws-load-balancer-controller"
              valuesObject = {
                clusterName = "{{ .metadata.annotations.cluster_name }}"
                region      = "{{ .metadata.annotations.region }}"
                vpcId       = "{{ .metadata.annotations.vpc_id }}"
              }
            }
          }
          destination = { name = "{{ .name }}", namespace = "kube-system" }
          syncPolicy  = { automated = { prune = true } }
        }
      }
    }
  }

  # An app of apps. A destroy removes its workloads while the controller above still runs and can release their
  # load balancers.
  applications = {
    workloads = {
      source      = { repoURL = "https://git.example.com/platform.git", path = "workloads" }
      destination = { namespace = "argocd" }
      syncPolicy  = { automated = { prune = true } }
      cascade     = true
    }
  }
}
