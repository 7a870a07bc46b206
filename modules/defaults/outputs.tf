output "layers" {
  description = "Maps of chart values, to be merged in order."
  value       = concat([local.settings], local.images)
}

output "image" {
  description = "The Argo CD image, for where the chart values name none."
  value       = { repository = local.image, tag = local.image_tag }
}
