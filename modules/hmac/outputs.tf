output "signatures" {
  description = "The HMAC-SHA256 of each message, by name, in base64url without padding."
  sensitive   = true

  # The data source drops its inputs' sensitive marks.
  value = { for index, name in keys(var.messages_base64) : name => sensitive(local.signatures[index]) }
}
