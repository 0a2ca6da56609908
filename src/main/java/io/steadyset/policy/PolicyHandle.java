package io.steadyset.policy;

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
@Kind("StatefulSetPolicy")
@Plural("statefulsetpolicies")
@RegisterForReflection
public final class PolicyHandle extends Handle {}
