package io.steadyset.api;

/** Labels, annotations and finalizers that the operator reads or writes. */
public final class Keys {
    public static final String GROUP = "steadyset.io";
    public static final String API_VERSION = GROUP + "/v1alpha1";
    public static final String FIELD_MANAGER = "steadyset";

    /** What kubectl rollout restart puts on a pod template. */
    public static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    /** Annotation on a SteadySet: the id of the plan that the user approves. */
    public static final String APPROVE = GROUP + "/approve";
    /** Label on a StatefulSet or Service: its SteadySet's UID, there with or without an owner reference. */
    public static final String OWNER = GROUP + "/owner";
    /** Annotation on a StatefulSet or Service, and on a SteadySet that took its set over: the SteadySet's name and origin. */
    public static final String ORIGIN = GROUP + "/origin";

    /** Annotation on a StatefulSetChange or a VolumeMigration: how far it has come, for a backup that leaves out its status. */
    public static final String RECORD = GROUP + "/record";

    /** Annotation on a StatefulSet during a StatefulSetChange: its own update strategy, for the same reason. */
    public static final String OWN_STRATEGY = GROUP + "/own-strategy";

    /** Annotation on a Service for the moment in which it gets a cluster IP: the spec to go back to. */
    public static final String OWN_SPEC = GROUP + "/own-spec";

    /** Annotation on a StatefulSet or Service: which of its fields came from the SteadySet. */
    public static final String APPLIED = GROUP + "/applied";
    /** Annotation on a StatefulSet: with {@code true}, a recreate deletes it although it has finalizers, and waits for their owners. */
    public static final String AWAIT_FINALIZERS = GROUP + "/await-finalizers";

    /** Annotation on a replacement until it has adopted its pods: the UID of the set it replaces. */
    public static final String REPLACES = GROUP + "/replaces";

    /** Label on pods while a selector changes, for our Services to select them by. */
    public static final String BRIDGE = GROUP + "/bridge";
    /** Annotation on a pod, claim or revision that Argo CD must not prune during a recreate: its sync options before that. */
    public static final String SYNC_OPTIONS = GROUP + "/sync-options";

    /** Annotation on a pod that is on the new revision but could not be given its resources. */
    public static final String RESIZE_REFUSED = GROUP + "/resize-refused";

    /** Annotation that we keep on a StatefulSet: the StatefulSetPolicy that has it. */
    public static final String POLICY = GROUP + "/policy";

    /** Label on the pods that a policy holds, so that they stay held while an API server starts. */
    public static final String HELD_BY_POLICY = GROUP + "/held-by-policy";

    /** The same for a SteadySet. */
    public static final String HELD_BY_STEADYSET = GROUP + "/held-by-steadyset";

    /** The same for a migration. */
    public static final String HELD_BY_MIGRATION = GROUP + "/held-by-migration";

    /** Annotation on a pod: while the set's template has this digest, its stop waits for no window and no turn. */
    public static final String NOW = GROUP + "/now";

    /** Annotation on a pod: likewise, it is stopped with no hook asked, and its own check holds up no other pod. */
    public static final String FORCE = GROUP + "/force";

    /** Label on a Job and its pod that run a hook or pull an image: the UID of the resource that asks. */
    public static final String HOOK = GROUP + "/hook";

    /** Label on the same Jobs: what they are for. */
    public static final String PURPOSE = GROUP + "/purpose";

    /** Annotation on a SteadySet, or on a StatefulSet under a policy: the pods to stop undrained, with commas, or {@code true} for all. Their claims are kept. */
    public static final String SKIP_DRAIN = GROUP + "/skip-drain";
    /** Annotation on a claim: whether its pod was drained before it was stopped. */
    public static final String DRAIN = GROUP + "/drain";

    /** Annotation on a claim: the retention policies that may delete this very claim. */
    public static final String DELETABLE = GROUP + "/deletable";

    /** Label on a StatefulSet: with {@code true}, edits of its immutable fields become StatefulSetChanges. */
    public static final String ENABLED = GROUP + "/enabled";
    /** Label that we keep on a StatefulSet for which its Namespace has {@link #ENABLED}, or a policy. */
    public static final String ENABLED_BY_NAMESPACE = GROUP + "/enabled-by-namespace";
    /** Annotation that we keep on a set that has opted in either way: its Namespace's {@link #RESTARTS}. */
    public static final String NAMESPACE_RESTARTS = GROUP + "/namespace-restarts";
    /** Annotation on such a set: the edit that the webhook has held back. */
    public static final String WANTED = GROUP + "/wanted";
    /** Annotation in the answer to Argo CD's dry run, while the set is not as its manifest says. It is never stored. */
    public static final String HELD = GROUP + "/held";

    /** Annotation on such a set: with {@code Manual}, a pod template that was held waits for approval. */
    public static final String RESTARTS = GROUP + "/restarts";

    /** Annotation on such a set, while it has a partition of 0 for the sake of a stuck pod. */
    public static final String PARTITION_ADDED = GROUP + "/partition-added";

    /** Annotation on a pod: the labels, with commas, that it was given ahead of a held pod template. */
    public static final String EARLY_LABELS = GROUP + "/early-labels";

    /** Label on the StatefulSetChanges and EndpointSlices that we create: the name of their StatefulSet. */
    public static final String STATEFUL_SET = GROUP + "/statefulset";

    /** Label on the StatefulSetChange that was made for a held edit: the edit's id. */
    public static final String AUTOMATIC = GROUP + "/automatic";

    /** Label on a migration's Jobs, their pods, and the PersistentVolumes in a swap: its UID. Also the finalizer that holds a pod's name. */
    public static final String MIGRATION = GROUP + "/migration";

    /** Annotation on a claim while it is moved, and on a placeholder pod: the migration's name. Other work leaves the claim and its pod alone. */
    public static final String MIGRATING = GROUP + "/migrating";

    /** Annotation on a claim: the sizes, with commas between, that it is to get on a new volume and is not grown to. */
    public static final String MOVES_TO = GROUP + "/moves-to";

    /** Annotation on a PersistentVolume in a swap: all that is needed to finish it. */
    public static final String SWAP = GROUP + "/swap";

    /** Annotation on the claim of a volume that was moved out: the claim that it had before. */
    public static final String PREVIOUS_OF = GROUP + "/previous-of";

    /** Annotation on the same: from when its data is, and which PersistentVolume had it. */
    public static final String MOVED_OUT = GROUP + "/moved-out";

    /** Annotation on a claim that a migration has given an empty volume, which the other members refill. */
    public static final String EMPTIED = GROUP + "/emptied";

    /** Annotation on a VolumeMigration: a digest of each kind of volume that its user was shown, with commas between. */
    public static final String CONFIRMED = GROUP + "/confirmed";

    /** Annotation on a VolumeMigration while the operator is being removed: a time before which it stops no further pod. */
    public static final String NO_STOP_BEFORE = GROUP + "/no-stop-before";

    /** Annotation on the pod of a Job that sends or receives: the address and the certificate of the other one. */
    public static final String PEER = GROUP + "/peer";
    /** Annotation on a pod that tolerates a cordon only because a move has stopped its predecessor there. */
    public static final String PAST_CORDON = GROUP + "/past-cordon";
    /** Label on the pods, Jobs and claims that serve one move or one measurement. */
    public static final String NO_BACKUP = "velero.io/exclude-from-backup";

    /** Annotation on a claim that a migration has made smaller: what it and its template asked for before, with commas between. */
    public static final String SHRUNK_FROM = GROUP + "/shrunk-from";

    /** Annotation that is there only to change its object: a claim that is slow to bind, or a held pod whose change ends a watch. */
    public static final String TOUCHED = GROUP + "/touched";

    /** Annotation on a claim: an autoscaler's last growth of it. */
    public static final String AUTOSCALED = GROUP + "/autoscaled";
    /** Label on the Jobs of an autoscaler: a digest of its name. */
    public static final String AUTOSCALER = GROUP + "/autoscaler";

    /** Label on a Job and its pod that measure a claim for an autoscaler: the claim's UID. */
    public static final String USAGE_PROBE = GROUP + "/usage-probe";
    /** Where a migration's Job mounts the volumes. */
    public static final String MOUNTS = "/volumes";

    public static final String FINALIZER = GROUP + "/finalizer";
    /** Finalizer that keeps an orphaned StatefulSet until nothing refers to it and it is saved. */
    public static final String GUARD = GROUP + "/recreate-guard";

    private Keys() {}
}
