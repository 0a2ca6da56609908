package io.steadyset.autoscaling;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.steadyset.api.Keys;
import io.steadyset.operator.Handle;

/** What the informer holds of one. */
@Group(Keys.GROUP)
@Version("v1alpha1")
@Kind("VolumeAutoscaler")
@Plural("volumeautoscalers")
@RegisterForReflection
public final class AutoscalerHandle extends Handle {}
