package io.steadyset.benchmark;

import static java.util.Objects.requireNonNull;

import io.steadyset.model.Kind;
import io.steadyset.testing.Cluster;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import io.steadyset.testing.RealDatabase;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One helm upgrade of a real database: by Kubernetes, by hand in the best order, and under its recipe. Each is the median of three. */
public final class Restarts {
    private static final int RUNS = Integer.getInteger("restarts.runs", 3);
    private static final String HELM =
            System.getenv().getOrDefault("STEADYSET_E2E_HELM", "helm").split(":", -1)[0];

    private final RealDatabase database;
    private int release;

    private Restarts(RealDatabase database) {
        this.database = database.install(HELM);
    }

    public static void measure() {
        Cluster cluster = new Cluster(
                Path.of(requireNonNull(System.getenv("STEADYSET_E2E_KUBECONFIG"), "Set STEADYSET_E2E_KUBECONFIG.")),
                Programs.scratch("benchmark"));
        new Restarts(new RealDatabase.Patroni(cluster)).compare("Patroni", 0.5);
        new Restarts(new RealDatabase.Etcd(cluster)).compare("etcd", 0);
    }

    private void compare(String name, double pauseTarget) {
        List<RealDatabase.Effect> plain = runs(() -> database.upgrade(HELM, ++release, "--wait"));
        database.applyRecipe();
        List<RealDatabase.Effect> ours = runs(() -> database.upgrade(HELM, ++release, "--wait"));
        database.db.kubectl("delete", "stspolicy", "--all");
        List<RealDatabase.Effect> byHand = runs(this::byHand);
        ToLongFunction<RealDatabase.Effect> pause = RealDatabase.Effect::millisWithoutWrites;
        if (pauseTarget > 0) {
            Table.ratio(
                    name + ", time with no writes, beside Kubernetes' own rollout",
                    median(ours, pause),
                    median(plain, pause),
                    "ms",
                    pauseTarget);
            Table.ratio("The same, beside the best order by hand", median(ours, pause), median(byHand, pause), "ms", 0);
        }
        Table.row(
                name + ", changes of leader in each run, beside Kubernetes' own rollout",
                each(ours, RealDatabase.Effect::changesOfLeader),
                each(plain, RealDatabase.Effect::changesOfLeader),
                "",
                "1");
        Table.row(
                name + ", acknowledged writes lost, the same",
                each(ours, RealDatabase.Effect::lostWrites),
                each(plain, RealDatabase.Effect::lostWrites),
                "",
                "0");
        Table.ratio(
                name + ", the whole rollout, beside the same steps by hand",
                median(ours, RealDatabase.Effect::millis),
                median(byHand, RealDatabase.Effect::millis),
                "ms",
                1.2);
        database.db.kubectl("delete", "namespace", database.db.namespace());
    }

    /** A script that never hesitates, on a set that is OnDelete. It asks the members directly, and takes no care of the image. */
    private void byHand() {
        Workload db = database.db;
        if (!db.set().setSpec().onDelete()) db.editSet(Manifests.with("/updateStrategy", "{type: OnDelete}"));
        db.kubectl(
                "patch",
                "sts/" + db.name(),
                "-p",
                "{\"spec\": {\"template\": {\"metadata\": {\"annotations\": {\"release\": \"" + ++release + "\"}}}}}");
        Wait.until("the controller has seen it", () -> db.set().observed());
        for (int ordinal : List.of(1, 0, 2)) {
            String pod = database.pod(ordinal);
            if (ordinal == 2) database.switchTo(database.pod(0));
            String uid = db.find(Kind.POD, pod).orElseThrow().uid();
            db.delete(Kind.POD, pod, "Background");
            Wait.until(
                    pod + " is back",
                    () -> db.pods().stream()
                                    .anyMatch(next -> next.name().equals(pod)
                                            && !next.uid().equals(uid)
                                            && next.ready())
                            && (ordinal == 2 || database.follows(pod)));
        }
    }

    private List<RealDatabase.Effect> runs(Runnable action) {
        return IntStream.range(0, RUNS)
                .mapToObj(run -> database.effectOf(action))
                .toList();
    }

    private static long median(List<RealDatabase.Effect> runs, ToLongFunction<RealDatabase.Effect> figure) {
        return Table.median(runs.stream().map(figure::applyAsLong).toList());
    }

    private static String each(List<RealDatabase.Effect> runs, ToLongFunction<RealDatabase.Effect> figure) {
        return runs.stream().map(run -> "" + figure.applyAsLong(run)).collect(Collectors.joining(", "));
    }
}
