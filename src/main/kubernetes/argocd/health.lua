-- Argo CD's health check for each of SteadySet's kinds. docs/tasks/argo-cd.md says where it goes.
local status = obj.status or {}
if status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for the operator to see the change" }
end

local message = ""
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "Ready" then
    message = condition.message or ""
  end
end

local health = {
  Ready = "Healthy",
  Stalled = "Degraded",
  Paused = "Suspended",
  AwaitingApproval = "Suspended",
}
return { status = health[status.phase or ""] or "Progressing", message = message }
