package io.steadyset.tools;

import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.JibContainerBuilder;
import com.google.cloud.tools.jib.api.TarImage;
import com.google.cloud.tools.jib.api.buildplan.AbsoluteUnixPath;
import com.google.cloud.tools.jib.api.buildplan.FileEntriesLayer;
import com.google.cloud.tools.jib.api.buildplan.FilePermissions;
import com.google.cloud.tools.jib.api.buildplan.Platform;
import io.steadyset.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** An image archive that holds some files and the libraries that they were linked against, made with no daemon and no registry. */
final class ScratchImage {
    static final Path TARGET = Path.of("target").toAbsolutePath();
    private static final FilePermissions ANYONE_RUNS = FilePermissions.fromOctalString("755");

    private ScratchImage() {}

    /** @param files by their names in the image's folder /app */
    static JibContainerBuilder of(Map<String, Path> files) throws IOException {
        FileEntriesLayer.Builder program = FileEntriesLayer.builder();
        new TreeMap<>(files)
                .forEach((name, file) -> program.addEntry(file, AbsoluteUnixPath.get("/app/" + name), ANYONE_RUNS));
        FileEntriesLayer.Builder system = FileEntriesLayer.builder();
        for (Path library : systemLibraries(files.values()))
            system.addEntry(library.toRealPath(), AbsoluteUnixPath.fromPath(library), ANYONE_RUNS);
        return Jib.fromScratch()
                .addFileEntriesLayer(system.build())
                .addFileEntriesLayer(program.build())
                .setPlatforms(Set.of(new Platform(System.getProperty("os.arch").replace("aarch64", "arm64"), "linux")));
    }

    static void write(JibContainerBuilder image, String name, String archive) throws Exception {
        image.containerize(Containerizer.to(TarImage.at(TARGET.resolve(archive)).named(name))
                .setBaseImageLayersCache(TARGET.resolve("jib-cache"))
                .setApplicationLayersCache(TARGET.resolve("jib-cache"))
                .setOfflineMode(true));
        System.out.println("target/" + archive);
    }

    private static List<Path> systemLibraries(Collection<Path> files) {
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
