package io.steadyset.tools;

import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.TarImage;
import com.google.cloud.tools.jib.api.buildplan.AbsoluteUnixPath;
import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.cloud.tools.jib.api.buildplan.FilePermissions;
import com.google.cloud.tools.jib.api.buildplan.Port;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Packs the native binary and the libraries that it was linked against into an image archive, from scratch. */
public final class Image {
    private static final Path TARGET = Path.of("target").toAbsolutePath();
    private static final FilePermissions ANYONE_RUNS = FilePermissions.fromOctalString("755");

    private Image() {}

    public static void main(String[] arguments) throws Exception {
        Path binary = TARGET.resolve("steadyset-runner");
        FileEntriesLayer.Builder program =
                FileEntriesLayer.builder().addEntry(binary, AbsoluteUnixPath.get("/app/steadyset"), ANYONE_RUNS);
        List<Path> own = new ArrayList<>(List.of(binary));
        // Some native compilers leave libraries beside the binary.
        try (var libraries = Files.newDirectoryStream(TARGET, "*.so")) {
            for (Path library : libraries) {
                own.add(library);
                program.addEntry(library, AbsoluteUnixPath.get("/app/" + library.getFileName()), ANYONE_RUNS);
            }
        }
        FileEntriesLayer.Builder system = FileEntriesLayer.builder();
        for (Path library : systemLibraries(own))
            system.addEntry(library.toRealPath(), AbsoluteUnixPath.fromPath(library), ANYONE_RUNS);

        Path archive = TARGET.resolve("steadyset-image.tar");
        Jib.fromScratch()
                .addFileEntriesLayer(system.build())
                .addFileEntriesLayer(program.build())
                .setPlatforms(Set.of(new com.google.cloud.tools.jib.api.buildplan.Platform(
                        System.getProperty("os.arch").replace("aarch64", "arm64"), "linux")))
                .setEntrypoint("/app/steadyset")
                .setProgramArguments("operator")
                .setUser("65532")
                .addExposedPort(Port.tcp(8080))
                .containerize(Containerizer.to(
                                TarImage.at(archive).named(arguments.length > 0 ? arguments[0] : nameInDeployment()))
                        .setBaseImageLayersCache(TARGET.resolve("jib-cache"))
                        .setApplicationLayersCache(TARGET.resolve("jib-cache"))
                        .setOfflineMode(true));
        System.out.println("target/" + archive.getFileName());
    }

    private static String nameInDeployment() throws IOException {
        return Manifests.documents(Files.readString(Path.of("src/main/kubernetes/deployment.yaml")))
                .get(0)
                .at("/spec/template/spec/containers/0/image")
                .asText();
    }

    private static List<Path> systemLibraries(List<Path> files) {
        Pattern resolved = Pattern.compile("(?m)(?:=> |^\\s+)(/.*) \\(0x");
        return files.stream()
                .flatMap(file -> resolved.matcher(
                                Programs.run("", "ldd", file.toString()).orThrow())
                        .results())
                .map(match -> Path.of(match.group(1)).normalize())
                .filter(path -> !path.startsWith(TARGET))
                .distinct()
                .sorted()
                .toList();
    }
}
