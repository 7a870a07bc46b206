output "signatures" {
  description = "The HMAC-SHA256 of each message, by name, in base64url without padding."
  sensitive   = true

  # The signatures are marked here, because the data source's result is not sensitive even when its inputs are.
  value = { for index, name in keys(var.messages_base64) : name => sensitive(local.signatures[index]) }
}
