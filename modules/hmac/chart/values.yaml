# The key, in base64.
key: ""
# The messages to sign, each in base64.
messages: []
