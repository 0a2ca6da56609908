package io.steadyset.plan;

import io.steadyset.api.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What the planner cannot find in a snapshot.
 *
 * @param resizeDeadline how long a storage driver may take
 * @param refusals why the server would not patch the pods, for each kind of change that it refused
 */
public record Circumstances(
        Instant now, Duration resizeDeadline, Map<Cause, String> refusals, List<Ailment> ailments) {}
