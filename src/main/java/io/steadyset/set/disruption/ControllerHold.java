package io.steadyset.set.disruption;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.step.Cluster;
import io.steadyset.step.Step;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Keeps the StatefulSet controller from deleting a set's pods, so that the operator can stop them in its own order while the update
 * strategy stays as it is. Each is a ValidatingAdmissionPolicy whose parameters are one of our kinds. So a hold lasts while the
 * operator is down, and ends with its resource without the operator.
 *
 * <p>Only the controller is denied, and never for a pod that has ended.
 */
public enum ControllerHold {
    POLICY(
            Kind.POLICY,
            Keys.HELD_BY_POLICY,
            "has(params.status.sets) && params.status.sets.exists(set, set.name == variables.set)",
            ControllerHold.FOR_THE_OPERATOR),
    STEADYSET(
            Kind.STEADY_SET,
            Keys.HELD_BY_STEADYSET,
            "params.metadata.name == variables.set && has(params.status.held) && !(has(params.spec.paused) && params.spec.paused)",
            ControllerHold.FOR_THE_OPERATOR),
    /** Under Parallel, the controller would replace another member while a move has one down. */
    MIGRATION(Kind.MIGRATION, Keys.HELD_BY_MIGRATION, """
    params.spec.statefulSetName == variables.set && has(params.status.migration) && has(params.status.migration.move) &&
    params.status.migration.move.pod != '' && oldObject.metadata.name != variables.set + '-' + string(params.status.migration.move.ordinal)""", ControllerHold.FOR_A_MOVE);

    private static final String FOR_THE_OPERATOR =
            "SteadySet stops this pod itself, once the application is ready for that";
    private static final String FOR_A_MOVE = "SteadySet has another member down, to move its volumes";

    /**
     * Without {@code --use-service-account-credentials}, all controllers have one user. The garbage collector is then told by its
     * preconditions, the namespace controller by naming no pod, and the others by the pod's DisruptionTarget. The last line is for
     * {@link #holds}.
     */
    private static final String ASKED = """
            request.userInfo.username == 'system:serviceaccount:kube-system:statefulset-controller' ||
            (request.userInfo.username == 'system:kube-controller-manager' && !has(request.options.preconditions) && has(request.name) && request.name != '' &&
              !(has(oldObject.status.conditions) && oldObject.status.conditions.exists(c, c.type == 'DisruptionTarget' && c.status == 'True'))) ||
            (request.dryRun && has(request.options.preconditions) && has(request.options.propagationPolicy) && request.options.propagationPolicy == 'Foreground')""";

    private static final String RUNS = """
            !has(oldObject.metadata.deletionTimestamp) && !(has(oldObject.status.phase) && oldObject.status.phase in ['Succeeded', 'Failed']) &&
            has(oldObject.metadata.ownerReferences) && oldObject.metadata.ownerReferences.exists(owner, owner.kind == 'StatefulSet' && owner.apiVersion == 'apps/v1')""";

    public final Kind kind;
    public final String label;
    private final String holds;
    private final String message;

    ControllerHold(Kind kind, String label, String holds, String message) {
        this.kind = kind;
        this.label = label;
        this.holds = holds;
        this.message = message;
    }

    /** Whether the controller would be denied this pod for this reason, by a dry run that the policies take for the controller's. */
    public boolean holds(Cluster cluster, Pod pod) {
        ApiError error = cluster.errorOf(new Write.Absent(Kind.POD, pod, "Foreground", false))
                .orElse(null);
        if (error != null && !error.says(FOR_THE_OPERATOR) && !error.says(FOR_A_MOVE)) throw error;
        return error != null && error.says(message);
    }

    /** Whether a policy or a SteadySet holds the pod. */
    public static boolean isHeld(Cluster cluster, Pod pod) {
        return POLICY.holds(cluster, pod);
    }

    public void label(Step step, Snapshot snapshot, boolean held) {
        snapshot.standingPods().forEach(pod -> label(step, pod, held));
    }

    /** Gives the pod the label for {@link #startupSpec}, or takes it away. A pod that refuses that is held all the same. */
    public void label(Step step, Pod pod, boolean held) {
        if (pod.label(label).isEmpty() != held) return;
        var ignored = step.tryWrite(labelling(pod, held));
    }

    public Write labelling(Pod pod, boolean held) {
        return Write.metadata(
                Kind.POD, pod, Json.object().set("labels", Json.object().put(label, held ? "true" : null)));
    }

    /** A pod that the controller wants to delete. */
    public static Optional<Pod> denied(Snapshot snapshot) {
        LiveSet set = requireNonNull(snapshot.set());
        return snapshot.standingPods()
                .filter(pod -> !set.setSpec().hasOrdinal(pod.ordinal())
                        || (set.setSpec().rolls(pod.ordinal())
                                && !pod.revision().equals(set.updateRevision())))
                .findFirst();
    }

    /** The controller backs off for up to 17 minutes after it has been denied. Any change of one of its pods ends that. */
    public static void wakeController(Step step, Pod pod) {
        Stored touched = new Stored.Any(step.write(
                Write.annotation(Kind.POD, pod, Keys.TOUCHED, step.now().toString())));
        step.write(Write.annotation(Kind.POD, touched, Keys.TOUCHED, ""));
    }

    /**
     * An API server that has just started may not know our kinds for half a minute, and then ignores each {@link #policySpec}. This
     * policy fails in that time and in no other. It then denies anyone the deletion of a pod with the {@link #label}.
     * It has the hold's own rule too, since the server may learn of our kinds between two policies of one request.
     */
    public ObjectNode startupSpec() {
        ObjectNode spec = policySpec().put("failurePolicy", "Fail");
        spec.withObject("/matchConstraints/objectSelector/matchLabels").put(label, "true");
        return spec;
    }

    /** A policy that fails is ignored. It would otherwise keep anyone from deleting any pod of the cluster. */
    public ObjectNode policySpec() {
        ObjectNode spec = Json.object().put("failurePolicy", "Ignore");
        spec.putObject("paramKind").put("apiVersion", Keys.API_VERSION).put("kind", kind.title());
        spec.set("matchConstraints", Json.parse("""
    {"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["DELETE"], "resources": ["pods"]}]}"""));
        ArrayNode conditions = spec.putArray("matchConditions");
        conditions.addObject().put("name", "by-the-controller").put("expression", ASKED);
        conditions.addObject().put("name", "running-member").put("expression", RUNS);
        spec.putArray("variables")
                .addObject()
                .put("name", "set")
                .put(
                        "expression",
                        "oldObject.metadata.ownerReferences.filter(owner, owner.kind == 'StatefulSet')[0].name");
        spec.putArray("validations")
                .addObject()
                .put("expression", "has(params.metadata.deletionTimestamp) || !has(params.status) || !(" + holds + ")")
                .put("message", message + ". See kubectl steadyset status");
        return spec;
    }

    /** @param namespaces empty for all */
    public static ObjectNode bindingSpec(String policy, Set<String> namespaces) {
        ObjectNode spec = Json.object().put("policyName", policy);
        spec.putArray("validationActions").add("Deny");
        spec.putObject("paramRef").put("parameterNotFoundAction", "Allow").putObject("selector");
        if (!namespaces.isEmpty())
            spec.withArray("/matchResources/namespaceSelector/matchExpressions")
                    .addObject()
                    .put("key", "kubernetes.io/metadata.name")
                    .put("operator", "In")
                    .set("values", Json.tree(new TreeSet<>(namespaces)));
        return spec;
    }
}
