package io.steadyset.tools;

import com.google.cloud.tools.jib.api.buildplan.Port;
import io.steadyset.migration.copy.Utilities;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Packs the native binary into the image that the Deployment names. */
public final class Image {

    private Image() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, Path> files = new HashMap<>(Map.of("steadyset", ScratchImage.TARGET.resolve("steadyset-runner")));
        // Some native compilers leave libraries beside the binary.
        try (var libraries = Files.newDirectoryStream(ScratchImage.TARGET, "*.so")) {
            libraries.forEach(library -> files.put(library.getFileName().toString(), library));
        }
        for (String name : Utilities.NAMES)
            files.put(
                    name,
                    Path.of(Programs.run("", "sh", "-c", "command -v " + name)
                                    .orThrow()
                                    .strip())
                            .toRealPath());
        ScratchImage.write(
                ScratchImage.of(files)
                        .addEnvironmentVariable("PATH", "/app")
                        .setEntrypoint("/app/steadyset")
                        .setProgramArguments("operator")
                        .setUser("65532")
                        .addExposedPort(Port.tcp(8080)),
                arguments.length > 0 ? arguments[0] : nameInDeployment(),
                "steadyset-image.tar");
    }

    private static String nameInDeployment() throws IOException {
        return Manifests.documents(Files.readString(Path.of("src/main/kubernetes/deployment.yaml")))
                .get(0)
                .at("/spec/template/spec/containers/0/image")
                .asText();
    }
}
