# Copies standard input, with the values in the files that the arguments name replaced by "(hidden)".
# All of a Secret counts, and of a ConfigMap only the variables.

# A shorter value would be found in ordinary words, and in the JSON that the CLI has to read.
function remember(value) {
  gsub(/^[ \t]+|[ \t\r]+$/, "", value)
  if (length(value) < 6) return
  # A part of the Job's own name is no secret, and the CLI needs that name to tell who holds a lock.
  if (index(ENVIRON["RUN_NAME"], value)) return
  values[value] = 1
  values[as_json(value)] = 1
}

function replace(text, old, new,    at, done) {
  done = ""
  while ((at = index(text, old)) > 0) {
    done = done substr(text, 1, at - 1) new
    text = substr(text, at + length(old))
  }
  return done text
}

function as_json(text) {
  text = replace(replace(replace(text, "\\", "\\\\"), "\"", "\\\""), "\t", "\\t")
  return replace(replace(replace(text, "&", "\\u0026"), "<", "\\u003c"), ">", "\\u003e")
}

BEGIN {
  for (argument = 1; argument < ARGC; argument++) {
    file = ARGV[argument]
    if (file !~ /\/secrets\/[^\/]*$|\/TF_(VAR_|CLI_ARGS)[^\/]*$|\.tfvars(\.json)?$/) continue
    while ((getline line < file) > 0) {
      remember(line)
      # An argument or an assignment holds a value after its "=".
      count = split(line, parts, /[ \t]*=[ \t]*/)
      for (part = 2; part <= count && file ~ /TF_CLI_ARGS|\.tfvars$/; part++) {
        # A part with no further argument in it is a name, unless it is the last.
        if (!sub(/ +-.*/, "", parts[part]) && part < count) continue
        gsub(/^["']|["',\r]+$/, "", parts[part])
        remember(parts[part])
      }
      # A line of HCL or JSON holds further values in quotes. A quoted key is none.
      count = split(line, parts, "\"")
      for (part = 2; part < count; part += 2) if (parts[part + 1] !~ /^ *[:=]/) remember(parts[part])
    }
    close(file)
  }
  ARGC = 1
}

# The outputs may be secrets that nothing marks, and the CLI does not read them.
/"type":"outputs"/ { next }

{
  # The longest match goes first, or a value that holds another would be hidden only in part.
  line = $0
  split("", found)
  for (value in values) if (index(line, value)) found[value] = 1
  do {
    longest = ""
    for (value in found) if (length(value) > length(longest)) longest = value
    if (longest != "") line = replace(line, longest, "(hidden)")
    delete found[longest]
  } while (longest != "")
  print line
  fflush()
}
