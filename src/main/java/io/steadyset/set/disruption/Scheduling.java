package io.steadyset.set.disruption;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.Problem;
import io.steadyset.model.Size;
import io.steadyset.model.Snapshot;
import io.steadyset.model.Stored;
import io.steadyset.step.Cluster;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Where a member's next pod could be scheduled, by the scheduler's hard rules. No API asks the scheduler itself, short of making a pod.
 * Without the right to read nodes, nothing is known.
 *
 * @param volumes the PersistentVolumes that the pod will mount
 * @param elsewhere the nodes of the members that will have moved before this one, by pod
 */
public record Scheduling(
        Cluster cluster, Snapshot snapshot, int ordinal, List<Stored> volumes, Map<String, String> elsewhere) {
    /** Each costs a list of its pods. */
    private static final int MOST_NODES = 25;

    /**
     * @param nodes some of those that would take the pod; empty if there is none
     * @param reasons why the others would not, each as a predicate of a node
     */
    public record Verdict(List<Node> nodes, Set<String> reasons, List<String> refusing) {
        /** Such as "node n1 is cordoned". */
        public String why() {
            if (refusing.isEmpty()) return "there is no such node";
            return (refusing.size() == 1 ? "node " + refusing.get(0) : "each node") + " "
                    + String.join(", or ", reasons);
        }

        public List<String> names() {
            return nodes.stream().map(Node::name).toList();
        }
    }

    /** All nodes, without what takes most of their size. */
    public static Optional<List<Node>> allNodes(Cluster cluster) {
        return ifAllowed(() -> cluster
                .where(Kind.NODE, "", node -> {
                    node.json().withObject("/metadata").retain("name", "labels", "annotations");
                    node.json().withObject("/metadata/annotations").retain(Node.DRIVERS);
                    node.json().withObject("/status").retain("allocatable");
                    return true;
                })
                .stream()
                .map(node -> new Node(node.json()))
                .toList());
    }

    public static Optional<Node> node(Cluster cluster, String name) {
        return name.isEmpty()
                ? Optional.empty()
                : ifAllowed(() -> cluster.get(Kind.NODE, "", name)).flatMap(found -> found.map(Node::new));
    }

    /** The PersistentVolumes of those claims that have one. */
    public static List<Stored> volumesOf(Cluster cluster, String namespace, Stream<String> claims) {
        return ifAllowed(() -> claims.flatMap(name -> cluster.get(Kind.CLAIM, namespace, name).stream())
                        .map(claim -> new Claim(claim).volumeName())
                        .filter(name -> !name.isEmpty())
                        .flatMap(name -> cluster.find(Kind.VOLUME, "", name).stream())
                        .toList())
                .orElse(List.of());
    }

    private static <T> Optional<T> ifAllowed(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (ApiError e) {
            if (!e.unauthorised()) throw e;
            return Optional.empty();
        }
    }

    public static Problem problem(String pod, String why) {
        return Problem.of(
                Reason.Unschedulable,
                "placement",
                pod + " is not stopped, since it could not be scheduled with its new volumes: " + why,
                "Remove that cause, or move the member elsewhere with placement.");
    }

    /** Why no node would take the pod. An equal pod with no rules about its neighbours takes its own place, as a rule. */
    public Optional<String> obstacle() {
        if (isUnchanged()
                && !Neighbours.matterTo(template())
                && node(cluster, ownNode())
                        .filter(node -> node.reaches(volumes) && refusalOf(node).isEmpty())
                        .isPresent()) return Optional.empty();
        return among(node -> true).filter(verdict -> verdict.nodes().isEmpty()).map(Verdict::why);
    }

    /** Empty if nothing is known. */
    public Optional<Verdict> among(Predicate<Node> wanted) {
        return allNodes(cluster).filter(all -> !all.isEmpty()).map(all -> {
            List<Node> reaching = all.stream()
                    .filter(wanted)
                    .filter(node -> node.reaches(volumes))
                    .toList();
            Neighbours neighbours = new Neighbours(template(), others(), all);
            Verdict verdict = new Verdict(new ArrayList<>(), new TreeSet<>(), new ArrayList<>());
            for (Node node : reaching.isEmpty() ? all.stream().filter(wanted).toList() : reaching) {
                if (verdict.nodes().size() == MOST_NODES) break;
                (reaching.isEmpty() ? Optional.of("cannot mount all of its volumes") : refusalOf(node))
                        .or(() -> neighbours.refusalOf(node))
                        .or(() -> shortageOn(node))
                        .ifPresentOrElse(
                                reason -> {
                                    verdict.reasons().add(reason);
                                    verdict.refusing().add(node.name());
                                },
                                () -> verdict.nodes().add(node));
            }
            return verdict;
        });
    }

    private String podName() {
        return snapshot.name() + "-" + ordinal;
    }

    private boolean isUnchanged() {
        return snapshot.pod(podName())
                .filter(pod ->
                        pod.revision().equals(requireNonNull(snapshot.set()).updateRevision()))
                .isPresent();
    }

    private String ownNode() {
        return snapshot.pod(podName()).map(Pod::node).orElse("");
    }

    /** Admission may have given the present pod tolerations and a node selector, and will give them to the next. */
    private Pod template() {
        ObjectNode template = Json.copy(requireNonNull(snapshot.set()).setSpec().template());
        template.withObject("/metadata")
                .put("namespace", requireNonNull(snapshot.set()).namespace());
        snapshot.pod(podName())
                .filter(any -> isUnchanged())
                .ifPresent(pod -> template.withObject("/spec")
                        .setAll(Json.copy(pod.lastingSpec())
                                .retain("tolerations", "nodeSelector", "containers", "initContainers")));
        return new Pod(template);
    }

    private List<Pod> others() {
        return cluster.list(Kind.POD, requireNonNull(snapshot.set()).namespace(), "").stream()
                .map(Pod::new)
                .map(this::afterItsMove)
                .filter(pod -> !pod.name().equals(podName())
                        && !pod.finished()
                        && !pod.node().isEmpty())
                .toList();
    }

    private Pod afterItsMove(Pod pod) {
        if (!elsewhere.containsKey(pod.name())) return pod;
        ObjectNode moved = pod.json().deepCopy();
        moved.withObject("/spec").put("nodeName", elsewhere.get(pod.name()));
        return new Pod(moved);
    }

    private Optional<String> refusalOf(Node node) {
        JsonNode spec = template().spec();
        if (!node.suits(spec)) return Optional.of("does not match its node selector or affinity");
        // A pod that names its node passes the scheduler by.
        return node.taintAgainst(spec)
                .filter(any -> !spec.has("nodeName"))
                .map(key -> key.equals(Node.CORDON) ? "is cordoned" : "has the taint " + key);
    }

    /** A pod with a priority may make room by preemption. */
    private Optional<String> shortageOn(Node node) {
        JsonNode spec = template().spec();
        if ((node.name().equals(ownNode()) && isUnchanged()) || spec.has("priorityClassName")) return Optional.empty();
        List<String> asked = Json.keys(node.status().path("allocatable")).stream()
                .filter(resource -> PodSpecs.usage(spec, "requests." + resource).signum() > 0)
                .toList();
        List<Pod> there = asked.isEmpty()
                ? List.of()
                : ifAllowed(() -> cluster.read(
                                Kind.POD.path("") + "?fieldSelector=" + Names.encode("spec.nodeName=" + node.name())))
                        .stream()
                        .flatMap(list -> list.path("items").valueStream())
                        .map(pod -> new Pod((ObjectNode) pod))
                        .filter(pod ->
                                !pod.finished() && pod.label(Keys.MIGRATION).isEmpty())
                        .filter(pod -> snapshot.pod(podName())
                                .filter(own -> own.uid().equals(pod.uid()))
                                .isEmpty())
                        .toList();
        return asked.stream()
                .filter(resource ->
                        Stream.concat(Stream.of(spec), there.stream().map(Pod::spec))
                                        .map(each -> PodSpecs.usage(each, "requests." + resource))
                                        .reduce(BigDecimal.ZERO, BigDecimal::add)
                                        .compareTo(Size.of(node.status()
                                                        .path("allocatable")
                                                        .path(resource))
                                                .amount())
                                > 0)
                .map(resource -> "has too little " + resource + " left")
                .findFirst();
    }
}
