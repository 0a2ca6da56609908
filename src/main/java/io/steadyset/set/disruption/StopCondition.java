package io.steadyset.set.disruption;

import static io.steadyset.set.disruption.Stop.Purpose.DRAIN;
import static io.steadyset.set.disruption.Stop.Purpose.EMPTY;
import static io.steadyset.set.disruption.Stop.Purpose.MOVE;
import static io.steadyset.set.disruption.Stop.Purpose.MOVE_WITHOUT_POD;
import static io.steadyset.set.disruption.Stop.Purpose.REPLACE;
import static io.steadyset.set.disruption.Stop.Purpose.SCALE_DOWN;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.api.Activity;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.RestartOptions;
import io.steadyset.api.SetStatus;
import io.steadyset.model.Pod;
import io.steadyset.model.Problem;
import io.steadyset.model.Resource;
import io.steadyset.model.RestartWindow;
import io.steadyset.model.SetName;
import io.steadyset.model.SetSpec;
import io.steadyset.model.SteadySet;
import io.steadyset.model.VolumeMigration;
import io.steadyset.set.Observer;
import io.steadyset.set.disruption.Outages.Outage;
import io.steadyset.set.disruption.Stop.Obstacle;
import io.steadyset.set.disruption.Stop.Purpose;
import io.steadyset.set.dryrun.Successors;
import io.steadyset.set.hook.ImagePull;
import io.steadyset.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * May this member stop? It may if each condition that applies to the purpose holds. They are checked in this order, just
 * before the stop, and the status names the first that does not hold. docs/troubleshooting.md explains each name.
 */
@SuppressWarnings("ImmutableEnumChecker") // Each set of purposes is immutable.
public enum StopCondition {
    /** The operator is not about to be removed, which would leave the pod down. */
    OperatorStays(MOVE, EMPTY, MOVE_WITHOUT_POD) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return awaitIf(
                    stop.asker() instanceof VolumeMigration migration && migration.mayNotStopAt(stop.now()),
                    "the operator's removal, or until " + stop.asker().annotation(Keys.NO_STOP_BEFORE) + ",");
        }
    },

    /** No other pod has the volumes, and no finalizer would keep a claim's name taken while the pod is down. */
    VolumesUnshared(MOVE, EMPTY, MOVE_WITHOUT_POD) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            ClaimUsers users = new ClaimUsers(stop.cluster(), stop.asker().namespace(), stop.podName(), stop.claims());
            return await(users.otherPod()
                    .map(other -> "pod " + other.name() + " to let go of the volume")
                    .or(() -> users.foreignFinalizer().map(finalizer -> finalizer + " to go")));
        }
    },

    /** The StatefulSet controller has seen the set and owns its pods, so it will bring the member back. */
    ControllerCaughtUp(MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return awaitIf(
                    !stop.set().observed()
                            || stop.set().midRecreate()
                            || !stop.snapshot().ownsAllPods(),
                    "the StatefulSet controller");
        }
    },

    /** No SteadySet or StatefulSetChange is paused, is being deleted, drains a pod or is committed to an operation. */
    NoOtherOperation(MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            Observer observer = new Observer(stop.cluster());
            SetName set = SetName.of(stop.set());
            Optional<Resource> owner = (stop.set().hasSteadySet()
                            ? observer.steadySet(set)
                            : Optional.<SteadySet>empty())
                    .filter(found -> found.readSpec().paused() || isBusy(found, found.readStatus()))
                    .map(Resource.class::cast);
            return await(owner.or(() -> observer.changesOf(set).stream()
                            .filter(change -> change.underWay() && isBusy(change, change.readStatus()))
                            .findFirst())
                    .map(busy -> busy.kind().title() + " " + busy.name()));
        }

        private boolean isBusy(Resource resource, SetStatus status) {
            return resource.terminating() || status.drain != null || status.committed();
        }
    },

    /** No migration is at work on this member. A pod that lacks a volume goes anyway, since the migration waits for that. */
    MemberNotMoving(REPLACE) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return awaitIf(
                    stop.snapshot().migrating(stop.ordinal())
                            && !stop.pod().lacksClaimOf(stop.set().setSpec()),
                    "a VolumeMigration");
        }
    },

    /** The member that was scaled away before this one has gone. A deletion does not wait for a pod on a lost node. */
    ScaleDownOver(DRAIN) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return await(stop.snapshot().pods().stream()
                    .filter(pod -> !stop.set().setSpec().hasOrdinal(pod.ordinal())
                            && !(stop.asker().terminating() && pod.failsToStop(stop.now())))
                    .findFirst()
                    .map(pod -> pod.name() + " to stop"));
        }
    },

    /** The StatefulSet controller is not about to replace a pod too. It is if its strategy rolls the pod and nothing holds it. */
    ControllerHeld(REPLACE) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            Pod pod = stop.pod();
            return awaitIf(
                    pod.ready()
                            && stop.set().setSpec().rolls(pod.ordinal())
                            && !pod.revision().equals(stop.set().updateRevision())
                            && !ControllerHold.isHeld(stop.cluster(), pod),
                    "the StatefulSet controller, which nothing holds,");
        }
    },

    /** {@code restarts.window} is open. */
    Window(REPLACE, MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return stop.heals() || stop.pod().hurried(stop.set()) || stop.hasBegun()
                    ? Optional.empty()
                    : shutWindow(stop.options().restarts(), stop.now());
        }
    },

    /** The set has one of the fleet's turns. A stop that has waited long asks for it only once nothing else is in the way. */
    Turn(REPLACE, MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return stop.lingers() && !stop.awaitsLastMember() ? Optional.empty() : stop.turn();
        }
    },

    /** The next pod can be scheduled: its volumes do not bind it to a cordoned node. For a move, some node takes it with its new volumes. */
    NodeSchedulable(REPLACE, MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            Pod pod = stop.pod();
            if (stop.purpose() != REPLACE)
                return pod.forced(stop.set())
                        ? Optional.empty()
                        : new Scheduling(stop.cluster(), stop.snapshot(), stop.ordinal(), stop.nextVolumes(), Map.of())
                                .obstacle()
                                .map(why -> new Obstacle(this, "a node", Scheduling.problem(pod.name(), why)));
            return stop.heals() || pod.forced(stop.set())
                    ? Optional.empty()
                    : Cordon.volumeBehind(stop.cluster(), pod)
                            .map(claim -> new Obstacle(
                                    this,
                                    "node " + pod.node(),
                                    Problem.of(
                                            Reason.Unschedulable,
                                            "template",
                                            pod.name() + " is left running, since " + claim
                                                    + " binds it to the cordoned node " + pod.node(),
                                            "Uncordon the node.")));
        }
    },

    /** The pod's node has the images of the next pod. This comes before the next condition, so that a pull overlaps with a start. */
    ImagePulled(REPLACE, MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            ImagePull pull = new ImagePull(stop.asker(), stop.snapshot(), stop.pod(), stop.step());
            SetSpec spec = stop.set().setSpec();
            List<JsonNode> containers = (stop.heals()
                                    && stop.pod()
                                            .containerStatuses()
                                            .noneMatch(container -> container
                                                            .path("ready")
                                                            .asBoolean()
                                                    && !container.path("state").has("terminated")))
                            || stop.pod().forced(stop.set())
                            || stop.ordinal() - spec.firstOrdinal() < spec.partition()
                    ? List.of()
                    : pull.wanted();
            if (containers.isEmpty()) return Optional.empty();
            stop.record().jobs = true;
            return pull.await(containers)
                    .map(left -> new Obstacle(
                            this,
                            "node " + stop.pod().node() + " to pull " + left.image(),
                            left.problem() == null || left.problem().reason() == Reason.ImageError
                                    ? left.problem()
                                    : left.problem().and(stop.force(stop.podName())),
                            Duration.ofMillis(stop.lingers() ? 5000 : 250)));
        }
    },

    /** One member is down at a time. */
    OtherMembersAvailable(REPLACE, MOVE, EMPTY, SCALE_DOWN) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            Outages outages = Outages.of(stop.snapshot(), stop.now());
            return await(outages.except(stop.ordinal())
                    .filter(outage -> switch (stop.purpose()) {
                        case REPLACE -> !isToBeExpected(stop, outage);
                        // The drained pod would stay running, and fill up again.
                        case SCALE_DOWN -> outages.blocksScaleDown(outage);
                        // For a pod that is down already, it only matters that the controller will bring it back.
                        default ->
                            !stop.movesAPodThatIsDown()
                                    || (outages.spec().ordered() && outage.ordinal() < stop.ordinal());
                    })
                    .findFirst()
                    .map(Outage::pod));
        }

        /** A pod that is still to be replaced may be unready, and may keep the controller from creating higher ones. */
        private boolean isToBeExpected(Stop stop, Outage outage) {
            SetSpec spec = stop.set().setSpec();
            return switch (outage.why()) {
                case Absent ->
                    outage.ordinal() > stop.ordinal()
                            && stop.due().stream()
                                    .anyMatch(pod -> pod.lacksClaimOf(spec) || (spec.ordered() && !pod.ready()));
                case Stopping -> false;
                case Unready, Starting ->
                    stop.excused().contains(outage.pod())
                            || (stop.due().stream().anyMatch(pod -> pod.name().equals(outage.pod()))
                                    && !(stop.pod().ready() && stop.snapshot().migrating(outage.ordinal())));
            };
        }
    },

    /** The controller has no other pod left to replace or to stop, and no lower pod that lacks a volume holds it up. */
    RolloutOver(MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            SetSpec spec = stop.set().setSpec();
            return await(stop.snapshot().pods().stream()
                    .filter(other -> other.ordinal() != stop.ordinal() && !stop.movesAPodThatIsDown())
                    .filter(other -> !spec.hasOrdinal(other.ordinal())
                            || (spec.rolls(other.ordinal())
                                    && !other.revision().equals(stop.set().updateRevision()))
                            || (other.ordinal() < stop.ordinal() && other.lacksClaimOf(spec)))
                    .findFirst()
                    .map(other -> "the rollout to reach " + other.name()));
        }
    },

    /** No volume that is to move is in the middle of a growth. */
    VolumesNotGrowing(MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return await(stop.snapshot().claims().stream()
                    .filter(claim -> claim.migrating() && stop.snapshot().isGrowing(claim, stop.now()))
                    .findFirst()
                    .map(claim -> claim.name() + " to finish growing"));
        }
    },

    /** A dry run shows that admission and the quotas would accept the next pod. */
    SuccessorAdmitted(REPLACE, MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return new Successors(stop.cluster(), stop.set())
                    .refusal(stop.set().setSpec(), List.of(stop.pod()))
                    .map(problem -> new Obstacle(this, "a successor that is admitted", problem));
        }
    },

    /** Every eviction meets this one. A move also asks first, since it puts a finalizer on the pod before the eviction. */
    DisruptionBudget(MOVE, EMPTY) {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return stop.unlessBudgetRefuses(stop.cluster()::dryRun);
        }
    },

    /** The hooks consent. {@link Stop#consent} asks this one, after all others. */
    ApplicationReady {
        @Override
        Optional<Obstacle> check(Stop stop) {
            return new Application(stop).consent();
        }
    };

    private final Set<Purpose> purposes;

    StopCondition(Purpose... purposes) {
        this.purposes = Set.of(purposes);
    }

    /** What the status calls a wait for this, if it has a word of its own. */
    Optional<Activity> activity() {
        return Optional.ofNullable(
                switch (this) {
                    case Window -> Activity.WaitingForWindow;
                    case Turn -> Activity.Queued;
                    case ImagePulled -> Activity.PullingImage;
                    case ApplicationReady -> Activity.WaitingForApplication;
                    default -> null;
                });
    }

    static Optional<Obstacle> shutWindow(RestartOptions restarts, Instant now) {
        if (restarts.window() == null) return Optional.empty();
        Optional<Problem> invalid = RestartWindow.problem(restarts, now);
        if (invalid.isPresent()) return Optional.of(new Obstacle(Window, "a valid window", ofOptions(invalid.get())));
        return new RestartWindow(restarts.window())
                .opensAfter(now)
                .map(opening -> new Obstacle(
                        Window,
                        "the window that opens at " + RestartWindow.text(opening),
                        null,
                        Collections.min(List.of(Duration.between(now, opening), Duration.ofMinutes(10)))));
    }

    /** @param begun whether the work can no longer wait for a turn */
    public static Optional<Obstacle> noTurn(Step step, boolean begun) {
        return step.turn(begun)
                ? Optional.empty()
                : Optional.of(new Obstacle(
                        Turn, "a turn among the sets that restart or move pods", null, Duration.ofSeconds(5)));
    }

    /** The options may be a policy's. A StatefulSetChange must then stall until they are corrected, and not fail. */
    static Problem ofOptions(Problem invalid) {
        return new Problem(Reason.HookFailed, invalid.field(), invalid.cause(), invalid.remedy());
    }

    boolean appliesTo(Purpose purpose) {
        return purposes.contains(purpose);
    }

    abstract Optional<Obstacle> check(Stop stop);

    Optional<Obstacle> await(Optional<String> awaited) {
        return awaited.map(what -> new Obstacle(this, what, null));
    }

    Optional<Obstacle> awaitIf(boolean waits, String awaited) {
        return await(Optional.of(awaited).filter(any -> waits));
    }
}
