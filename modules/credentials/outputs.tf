output "problems" {
  description = "The keys and certificates that cannot work."
  value       = concat([for name, fault in local.pem_faults : "${name} ${fault}" if fault != ""], local.age_problems)
}

output "warnings" {
  description = "The passwords and keys that are likely not what was meant. The list is known at plan time."
  value = concat(
    local.password_warnings,
    [
      for name in keys(local.fields) : "${name} is too short to be a real key or certificate."
      if contains(local.stand_in_fields, name) || anytrue([for block in lookup(local.blocks, name, []) : contains(local.stand_ins, block.body)])
    ],
  )
}
