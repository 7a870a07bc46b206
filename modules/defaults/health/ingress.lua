-- Many ingress controllers never publish an address, which would leave the Ingress Progressing.
return { status = "Healthy" }
