package io.steadyset.testing;

import io.steadyset.api.CopyReport;
import io.steadyset.api.CopyStage;
import io.steadyset.migration.copy.Copier;
import io.steadyset.model.Json;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The earlier commit that {@code -Dreleased} names, built once. */
public final class Released {
    private static ClassLoader classes;

    private Released() {}

    public static List<String> program() {
        return OperatorProcess.jarOf(checkout());
    }

    /** Runs a Job that it has created, with its own copy. */
    static CopyReport copy(Path mounts, CopyStage stage, List<String> arguments) {
        return Programs.unchecked(() -> {
            Class<?> copier = classes()
                    .loadClass(
                            classes().getResource("io/steadyset/copy/Copier.class") == null
                                    ? Copier.class.getName()
                                    : "io.steadyset.copy.Copier");
            Class<?> stages = classes().loadClass(CopyStage.class.getName());
            Object report = copier.getMethod("run", stages, List.class)
                    .invoke(
                            copier.getConstructor(Path.class).newInstance(mounts),
                            stages.getField(stage.name()).get(null),
                            arguments);
            return Json.MAPPER.convertValue(report, CopyReport.class);
        });
    }

    private static synchronized ClassLoader classes() throws java.io.IOException {
        if (classes != null) return classes;
        try (Stream<Path> files = Files.walk(checkout().resolve("target/quarkus-app"))) {
            URL[] jars = files.filter(file -> file.toString().endsWith(".jar"))
                    .map(jar -> Programs.unchecked(() -> jar.toUri().toURL()))
                    .toArray(URL[]::new);
            classes = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
        }
        return classes;
    }

    private static synchronized Path checkout() {
        String commit = System.getProperty("released");
        Path checkout = Path.of("target", "released", commit).toAbsolutePath();
        if (!Files.exists(checkout.resolve("target/quarkus-app"))) {
            Programs.run("", "git", "clone", "-q", "--no-checkout", ".", checkout.toString())
                    .orThrow();
            Programs.run("", "git", "-C", checkout.toString(), "checkout", "-q", commit)
                    .orThrow();
            Programs.run("", "./mvnw", "-B", "-q", "-Dmaven.test.skip", "-f", checkout.toString(), "package")
                    .orThrow();
        }
        return checkout;
    }
}
