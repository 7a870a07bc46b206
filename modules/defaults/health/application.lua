-- Lets a parent Application wait for its children.
local health = (obj.status or {}).health or {}
return { status = health.status or "Progressing", message = health.message or "" }
