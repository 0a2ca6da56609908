package io.steadyset.api;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** A StatefulSet that the operator owns. */
@Group(Keys.GROUP)
@Version("v1alpha1")
@Plural("steadysets")
@RegisterForReflection
public final class SteadySet extends Handle {}
