package io.steadyset.autoscaling.rule;

import io.steadyset.model.Claim;
import io.steadyset.model.Pod;
import org.jspecify.annotations.Nullable;

/** A claim that an autoscaler may grow, as one reconcile has read it. */
public record Member(
        Candidate candidate,
        Claim claim,
        String template,
        @Nullable Pod pod) {}
