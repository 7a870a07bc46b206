run "each_case_gives_its_values_and_messages" {
  command = plan

  module {
    source = "./tests/cases"
  }

  assert {
    condition     = length(output.wrong) == 0
    error_message = join("\n", output.wrong)
  }
}
