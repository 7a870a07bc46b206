# "Kind/name" => kind, name, labels, annotations, spec, wait and cascade.
objects: {}
