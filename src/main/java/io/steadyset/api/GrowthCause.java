package io.steadyset.api;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** Why an autoscaler grows a claim. */
@RegisterForReflection
public enum GrowthCause {
    Threshold,
    Inodes,
    Rate,
    NewMember
}
