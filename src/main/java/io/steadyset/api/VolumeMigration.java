package io.steadyset.api;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** A request to bring a StatefulSet's claims in line with their templates. */
@Group(Keys.GROUP)
@Version("v1alpha1")
@Plural("volumemigrations")
@RegisterForReflection
public final class VolumeMigration extends Handle {}
