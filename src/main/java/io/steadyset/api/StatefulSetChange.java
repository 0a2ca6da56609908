package io.steadyset.api;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** A one-off change of a StatefulSet that someone else owns. */
@Group(Keys.GROUP)
@Version("v1alpha1")
@Plural("statefulsetchanges")
@RegisterForReflection
public final class StatefulSetChange extends Handle {}
