# The inputs are validated because Helm's b64dec does not fail on bad base64. It returns its error message,
# which would then be signed.

variable "key_base64" {
  description = "The key: any bytes, of any length, in standard base64."
  type        = string
  sensitive   = true
  nullable    = false

  validation {
    condition     = can(regex("^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$", var.key_base64))
    error_message = "key_base64 is not standard, padded base64. Wrap the key in base64encode()."
  }
}

variable "messages_base64" {
  description = "The messages to sign, by name, in standard base64. The names must be known at plan time; the messages need not be."
  type        = map(string)
  nullable    = false

  validation {
    condition = alltrue([
      for message in values(var.messages_base64) :
      can(regex("^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$", message))
    ])
    error_message = "A message in messages_base64 is not standard, padded base64. Wrap each in base64encode()."
  }
}
