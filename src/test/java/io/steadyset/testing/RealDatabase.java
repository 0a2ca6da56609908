package io.steadyset.testing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.restassured.RestAssured;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Pod;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Three members of a real database on a real cluster, from a chart that knows nothing of SteadySet, with a client that writes ten
 * times a second. All that it reports comes from the database and that client. STEADYSET_E2E_DATABASES names the charts' folder.
 */
public abstract class RealDatabase {
    public final Workload db;
    public final Path folder =
            Path.of(requireNonNull(System.getenv("STEADYSET_E2E_DATABASES"), "Set STEADYSET_E2E_DATABASES."));
    private final String recipe;

    /** @param millisWithoutWrites the sum of the client's pauses of more than 300 ms */
    public record Effect(long millis, long millisWithoutWrites, long changesOfLeader, long lostWrites) {}

    RealDatabase(Cluster cluster, String name, String recipe) {
        this.db = Workload.inNewNamespace(
                cluster, "steadyset-e2e-" + UUID.randomUUID().toString().substring(0, 8), name);
        this.recipe = recipe;
    }

    /** Empty while there is none. */
    public abstract Optional<String> leader();

    /** Returns once this member leads. */
    public abstract void switchTo(String pod);

    /** Whether a follower is in step. */
    public abstract boolean follows(String pod);

    /** Goes up by one with each new leader. */
    abstract long epoch();

    abstract Set<String> storedIds();

    /** A value of the chart that gives the pods a new template. */
    abstract String value(int release);

    public RealDatabase install(String helm, String... flags) {
        new Helm(helm, db)
                .run(Stream.concat(
                                Stream.of(
                                        "install",
                                        db.name(),
                                        folder.resolve(db.name()).toString(),
                                        "--wait",
                                        Wait.TIMEOUT),
                                Stream.of(flags))
                        .toArray(String[]::new))
                .orThrow();
        db.awaitSetSettled();
        db.kubectl("apply", "-f", folder.resolve(db.name() + "-writer.yaml").toString());
        Wait.until("the client writes", () -> !acknowledged().isEmpty());
        return this;
    }

    public void applyRecipe() {
        db.kubectl("apply", "-f", "examples/policies/" + recipe + ".yaml");
        db.awaitPolicy(recipe, "Settled");
    }

    public void upgrade(String helm, int release, String... flags) {
        new Helm(helm, db)
                .run(Stream.concat(
                                Stream.of(
                                        "upgrade",
                                        db.name(),
                                        folder.resolve(db.name()).toString(),
                                        "--set",
                                        value(release),
                                        Wait.TIMEOUT),
                                Stream.of(flags))
                        .toArray(String[]::new))
                .orThrow();
    }

    public String pod(int ordinal) {
        return db.name() + "-" + ordinal;
    }

    /** What the action does to the client, starting with the leader on the highest ordinal. */
    public Effect effectOf(Runnable action) {
        awaitHealthy();
        if (!leader().orElseThrow().equals(pod(2))) switchTo(pod(2));
        awaitHealthy();
        long epoch = epoch();
        long lostBefore = lost();
        int first = acknowledged().size() - 1;
        long start = System.nanoTime();
        action.run();
        long millis = (System.nanoTime() - start) / 1_000_000;
        awaitHealthy();
        List<String[]> writes = acknowledged();

        double paused = IntStream.range(first + 1, writes.size())
                .mapToDouble(at -> Double.parseDouble(writes.get(at)[0]) - Double.parseDouble(writes.get(at - 1)[0]))
                .filter(gap -> gap > 0.3)
                .sum();
        return new Effect(millis, Math.round(paused * 1000), epoch() - epoch, lost() - lostBefore);
    }

    private long lost() {
        List<String[]> writes = acknowledged();
        Set<String> stored = storedIds();
        return writes.stream().filter(write -> !stored.contains(write[1])).count();
    }

    private void awaitHealthy() {
        Wait.until("all members are in step", () -> {
            String leader = leader().orElseThrow();
            return db.pods().size() == db.set().setSpec().replicas()
                    && db.pods().stream()
                            .allMatch(pod -> pod.ready() && (pod.name().equals(leader) || follows(pod.name())));
        });
        int written = acknowledged().size();
        Wait.until("the client writes", () -> acknowledged().size() > written + 5);
    }

    private List<String[]> acknowledged() {
        return db.kubectl("logs", "writer")
                .lines()
                .filter(line -> line.matches("[0-9.]+ [0-9]+"))
                .map(line -> line.split(" "))
                .toList();
    }

    public String exec(String pod, String... command) {
        return db.kubectl(Stream.concat(Stream.of("exec", pod, "--"), Stream.of(command))
                        .toArray(String[]::new))
                .strip();
    }

    /** Straight to the pod's address. */
    io.restassured.response.Response http(String pod, int port, String path, String body) {
        String url = "http://" + new Pod(db.find(Kind.POD, pod).orElseThrow().json()).address() + ":" + port + path;
        return body == null
                ? RestAssured.get(url)
                : RestAssured.given().body(body).post(url);
    }

    public static final class Patroni extends RealDatabase {
        public Patroni(Cluster cluster) {
            super(cluster, "pg", "patroni");
        }

        @Override
        public Optional<String> leader() {
            return db.pods().stream()
                    .filter(pod -> pod.label("role").equals("master"))
                    .map(Pod::name)
                    .findFirst();
        }

        @Override
        public void switchTo(String pod) {
            Wait.until("Patroni has switched over", () -> {
                String leader = leader().orElseThrow();
                if (!leader.equals(pod))
                    http(leader, 8008, "/switchover", Json.text(Map.of("leader", leader, "candidate", pod)));
                return leader().orElseThrow().equals(pod);
            });
        }

        @Override
        public boolean follows(String pod) {
            return http(pod, 8008, "/replica?lag=1MB", null).statusCode() == 200;
        }

        @Override
        long epoch() {
            return Long.parseLong(
                    sql(leader().orElseThrow(), "select substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8)"), 16);
        }

        @Override
        Set<String> storedIds() {
            return sql(leader().orElseThrow(), "select id from acks").lines().collect(Collectors.toSet());
        }

        @Override
        String value(int release) {
            return "tag=" + (release % 2 + 1) + ",parameters.work_mem=" + (4 + release) + "MB";
        }

        /** pgbench, at 100 transactions a second. Each step of the scale is about 15 MiB. */
        public void startLoad(int scale) {
            exec(leader().orElseThrow(), "pgbench", "-U", "postgres", "-q", "-i", "-s", "" + scale);
            db.kubectl("apply", "-f", folder.resolve("pg-bench.yaml").toString());
            Wait.until(
                    "pgbench runs",
                    () -> !sql(leader().orElseThrow(), "select count(*) from pgbench_history")
                            .equals("0"));
        }

        public String sql(String pod, String query) {
            return exec(pod, "psql", "-U", "postgres", "-Atc", query);
        }
    }

    public static final class Etcd extends RealDatabase {
        public Etcd(Cluster cluster) {
            super(cluster, "etcd", "etcd");
        }

        private JsonNode status(String pod) {
            return Json.parse(http(pod, 2379, "/v3/maintenance/status", "{}").asString());
        }

        @Override
        public Optional<String> leader() {
            return db.pods().stream()
                    .filter(Pod::ready)
                    .map(Pod::name)
                    .filter(pod -> {
                        JsonNode status = status(pod);
                        return status.path("leader").equals(status.at("/header/member_id"));
                    })
                    .findFirst();
        }

        @Override
        public void switchTo(String pod) {
            exec(
                    leader().orElseThrow(),
                    "etcdctl",
                    "move-leader",
                    Long.toHexString(Long.parseUnsignedLong(
                            status(pod).at("/header/member_id").asText())));
        }

        @Override
        public boolean follows(String pod) {
            return http(pod, 2379, "/health", null).asString().contains("true");
        }

        @Override
        long epoch() {
            return status(leader().orElseThrow()).path("raftTerm").asLong();
        }

        @Override
        Set<String> storedIds() {
            return exec(pod(0), "etcdctl", "get", "", "--prefix", "--keys-only")
                    .lines()
                    .collect(Collectors.toSet());
        }

        @Override
        String value(int release) {
            return "extraArgs={--snapshot-count=" + (100_000 + release) + "}";
        }
    }
}
