package io.steadyset.api;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** Grows the claims of some StatefulSets before they fill. */
@Group(Keys.GROUP)
@Version("v1alpha1")
@Plural("volumeautoscalers")
@RegisterForReflection
public final class VolumeAutoscaler extends Handle {}
