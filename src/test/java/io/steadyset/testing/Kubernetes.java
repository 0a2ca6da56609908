package io.steadyset.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The release of Kubernetes that the tests run on: its programs, and what it can do. */
public final class Kubernetes {
    private static final String VERSION = System.getenv().getOrDefault("STEADYSET_TEST_KUBERNETES", "1.34.3");
    private static final List<String> NEEDED =
            List.of("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl");
    private static Path folder;
    private static int minor;

    private Kubernetes() {}

    public static synchronized String program(String program) {
        if (folder == null) {
            String given = System.getenv("STEADYSET_TEST_BINARIES");
            Path found = given != null
                    ? Path.of(given).toAbsolutePath()
                    : install(
                            "kubernetes-" + VERSION,
                            NEEDED,
                            "etcd",
                            "kubernetes-server=" + VERSION,
                            "kubernetes-client=" + VERSION);
            List<String> missing = NEEDED.stream()
                    .filter(name -> !Files.isExecutable(found.resolve(name)))
                    .toList();
            if (!missing.isEmpty()) throw new IllegalStateException(found + " lacks " + missing);
            folder = found;
        }
        return folder.resolve(program).toString();
    }

    /** Whether the API server is 1.{@code wanted} or later. */
    public static synchronized boolean atLeast(int wanted) {
        if (minor == 0)
            minor = Integer.parseInt(Programs.run("", program("kube-apiserver"), "--version")
                    .orThrow()
                    .split("\\.", -1)[1]);
        return minor >= wanted;
    }

    public static boolean resizesPods() {
        return atLeast(33);
    }

    public static boolean lowersRequests() {
        return atLeast(32);
    }

    /** Empty where there is nothing to install it with. */
    public static Optional<String> kubectl(String version) {
        return installer()
                .map(any -> install("kubectl-" + version, List.of("kubectl"), "kubernetes-client=" + version)
                        .resolve("kubectl")
                        .toString());
    }

    private static Optional<Path> installer() {
        return Stream.of("micromamba", "mamba", "conda")
                .flatMap(name -> Programs.onPath(name).stream())
                .findFirst();
    }

    private static Path install(String name, List<String> programs, String... packages) {
        Path prefix = Path.of(
                System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
                "steadyset",
                name);
        Path bin = prefix.resolve("bin");
        if (programs.stream().allMatch(program -> Files.exists(bin.resolve(program)))) return bin;
        Path installer = installer()
                .orElseThrow(() -> new IllegalStateException(
                        "A Kubernetes control plane is needed. Install micromamba, mamba or conda, or set "
                                + "STEADYSET_TEST_BINARIES to a folder that holds " + String.join(", ", NEEDED) + "."));
        System.out.println("Installing " + name + " into " + prefix);
        Programs.run(
                        "",
                        Stream.concat(
                                        Stream.of(
                                                installer.toString(),
                                                "create",
                                                "-qy",
                                                "-p",
                                                prefix.toString(),
                                                "--override-channels",
                                                "-c",
                                                "conda-forge"),
                                        Stream.of(packages))
                                .toArray(String[]::new))
                .orThrow();
        return bin;
    }
}
