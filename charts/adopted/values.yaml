# Set by the bootstrap alone.
bootstrapFor: ""
