package io.steadyset.set.plan;

import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.SteadySetSpec;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.dependent.ClaimsDependent;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Size;
import io.steadyset.model.Snapshot;
import io.steadyset.testing.Edit;
import io.steadyset.testing.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What must hold of every plan, over seeded random sets and edits. */
class PlannerPropertiesTest {
    private static final int CASES = 400;

    /** A set that has settled on one spec, and a resource that asks for another. */
    private record Case(long seed, Snapshot snapshot, ObjectNode resource, List<Edit> edits) {
        Plan plan(boolean approved) {
            return PlannerPropertiesTest.plan(snapshot, resource, approved);
        }

        SetSpec wanted() {
            return new SetSpec(resource.path("spec"));
        }

        @Override
        public String toString() {
            return "seed " + seed + " " + edits;
        }
    }

    private static final List<Case> ALL =
            LongStream.range(0, CASES).mapToObj(PlannerPropertiesTest::generate).toList();

    private static Case generate(long seed) {
        Random random = new Random(new java.util.SplittableRandom(seed).nextLong());
        ObjectNode resource = Edit.start();
        with("/metadata/uid", "resource")
                .andThen(with("/spec/volumeClaimTemplates/0/spec/storageClassName", "online"))
                .accept(resource);
        for (int count = random.nextInt(12); count > 0; count--)
            Edit.any(random, true).change().accept(resource.withObject("/spec"));
        Snapshot snapshot =
                settled(plan(Snapshot.of("db", null, List.of(), List.of(), List.of(), List.of()), resource, true)
                        .target());
        List<Edit> edits = Stream.generate(() -> Edit.any(random, true))
                .limit(1 + random.nextInt(5))
                .toList();
        edits.forEach(edit -> edit.change().accept(resource.withObject("/spec")));
        return new Case(seed, snapshot, resource, edits);
    }

    private static Plan plan(Snapshot snapshot, ObjectNode resource, boolean approved) {
        SetSpec spec = new SetSpec(Json.copy(resource.path("spec")).remove(SteadySetSpec.FIELDS));
        // The API server stores no empty map.
        if (spec.template().at("/metadata/annotations").isEmpty())
            ((ObjectNode) spec.template().path("metadata")).remove("annotations");
        return Planner.plan(
                snapshot,
                Manifests.wanted(resource, spec, new SteadySetStatus()),
                new Circumstances(Instant.EPOCH, Duration.ofMinutes(3), Map.of(), List.of()),
                approved);
    }

    /** The set with the pods and claims that its controller would make. */
    private static Snapshot settled(LiveSet target) {
        ObjectNode set = target.json().deepCopy();
        with("/metadata/uid", "set")
                .andThen(with("/status", "{currentRevision: r, updateRevision: r}"))
                .accept(set);
        SetSpec spec = target.setSpec();
        List<Pod> pods = new ArrayList<>();
        List<Claim> claims = new ArrayList<>();
        spec.ordinals().forEach(ordinal -> {
            ObjectNode pod = Json.copy(spec.template());
            pod.withObject("/metadata")
                    .put("name", "db-" + ordinal)
                    .put("creationTimestamp", Instant.EPOCH.toString())
                    .withObject("/labels")
                    .put(Pod.REVISION, "r");
            with(
                            "/status",
                            "{phase: Running, conditions: [{type: Ready, status: 'True', lastTransitionTime: '1960-01-01T00:00:00Z'}]}")
                    .accept(pod);
            for (ClaimTemplate template : spec.claimTemplates()) {
                String name = template.name() + "-db-" + ordinal;
                with("/spec/volumes/-", "{persistentVolumeClaim: {claimName: " + name + "}}")
                        .accept(pod);
                ObjectNode claim = Json.copy(template.json());
                claim.withObject("/metadata").put("name", name);
                with("/status", "{phase: Bound, capacity: {storage: " + template.request() + "}}")
                        .accept(claim);
                claims.add(new Claim(claim));
            }
            pods.add(new Pod(pod));
        });
        return new Snapshot(
                "db",
                new LiveSet(set),
                pods,
                List.of(),
                claims,
                List.of(),
                Map.of("online", Snapshot.StorageClass.EXPANDS),
                List.of(),
                List.of(),
                Map.of(),
                false);
    }

    private static List<String> restarts(Plan plan) {
        return plan.changes().stream()
                .flatMap(change -> change.pods().stream())
                .distinct()
                .toList();
    }

    private static void forAll(Predicate<Case> which, Consumer<Case> property) {
        assertThat(ALL.stream().filter(which).toList())
                .hasSizeGreaterThan(CASES / 20)
                .allSatisfy(property);
    }

    @Test
    void isAFunctionOfItsInputAndLeavesThatAlone() {
        forAll(any -> true, each -> {
            String input = each.snapshot() + " " + each.resource();
            assertThat(each.plan(true)).isEqualTo(each.plan(true));
            assertThat(each.snapshot() + " " + each.resource()).isEqualTo(input);
        });
    }

    @Test
    void restartsNoPodForEditsThatNeedNoRestart() {
        forAll(
                each -> each.edits().stream().noneMatch(Edit::restarts),
                each -> assertThat(restarts(each.plan(true))).isEmpty());
    }

    @Test
    void namesEveryPodThatANewImageReplacesAndNoOther() {
        forAll(
                each -> !each.wanted()
                        .template()
                        .findValues("image")
                        .equals(each.snapshot().set().setSpec().template().findValues("image")),
                each -> assertThat(restarts(each.plan(true)))
                        .containsExactlyInAnyOrderElementsOf(each.snapshot().pods().stream()
                                .filter(pod -> each.wanted().hasOrdinal(pod.ordinal()))
                                .map(Pod::name)
                                .toList()));
    }

    @Test
    void restartsNoPodWithoutApprovalUnderManual() {
        forAll(each -> each.resource().at("/spec/restarts/policy").asText().equals("Manual"), each -> {
            assertThat(each.plan(true).changes())
                    .allMatch(change -> change.restarts() == 0 || change.approval() != null);
            Plan allowed = each.plan(false);
            assertThat(restarts(allowed)).isEmpty();
            assertThat(allowed.pods().replace()).isEmpty();
            if (!restarts(each.plan(true)).isEmpty())
                assertThat(allowed.target().setSpec().template().findValues("image"))
                        .isEqualTo(each.snapshot().set().setSpec().template().findValues("image"));
        });
    }

    @Test
    void asksNoClaimToShrinkAndLeavesNoneTooSmall() {
        forAll(
                each -> !each.snapshot().claims().isEmpty(),
                each -> assertThat(each.plan(true).claims()).isNotEmpty().allSatisfy(plan -> {
                    Size request = ClaimsDependent.planned(plan).request();
                    Size asked = each.wanted()
                            .claimTemplate(plan.template().name())
                            .orElseThrow()
                            .request();
                    assertThat(request.amount())
                            .isEqualByComparingTo(
                                    asked.max(plan.claim().request()).amount());
                }));
    }

    @Test
    void leavesNoClaimToTheStatefulSetControllerAndNoPodOutsideTheSelector() {
        forAll(
                any -> true,
                each -> Stream.of(true, false)
                        .map(approved -> each.plan(approved).target().setSpec())
                        .forEach(target -> {
                            assertThat(Json.texts(target.json().path(SetSpec.RETENTION)))
                                    .containsExactly("Retain", "Retain");
                            assertThat(target.selector().matches(target.podLabels()))
                                    .isTrue();
                        }));
    }

    @Test
    void reachesWhatIsAskedAndThenHasNothingLeftToChange() {
        forAll(any -> true, each -> {
            Plan plan = each.plan(true);
            assertThat(plan.problems()).isEmpty();
            ObjectNode target = plan.target().json().deepCopy();
            Json.put(
                    target.withObject("/spec"),
                    "updateStrategy",
                    each.wanted().json().path("updateStrategy"));
            assertThat(new LiveSet(target).setSpec().immutableChangesTo(each.wanted()))
                    .isEmpty();
            assertThat(plan(settled(new LiveSet(target)), each.resource(), true).changes())
                    .allMatch(change -> change.field().startsWith("services"));
        });
    }

    @Test
    void movesNoMountWithoutApprovalWhateverElseChanges() {
        forAll(each -> !each.snapshot().pods().isEmpty(), each -> {
            ObjectNode renamed = each.resource().deepCopy();
            with("/spec/volumeClaimTemplates/0/metadata/name", "store")
                    .andThen(with("/spec/template/spec/containers/0/volumeMounts/0/name", "store"))
                    .accept(renamed);
            assertThat(plan(each.snapshot(), renamed, true).changes().get(0).approval())
                    .contains("loses its data at /data");
            assertThat(plan(each.snapshot(), renamed, false).target().spec().toString())
                    .doesNotContain("\"store\"");
        });
    }
}
