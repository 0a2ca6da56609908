package io.steadyset.migration.copy;

import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a mounted volume. A file's name is its path from the root, with one char for each byte, since it may be any bytes.
 *
 * @param leftOut names in the root that are no part of the data
 */
record Tree(Path root, Set<String> leftOut) {
    /** The files of a larger directory are spread over the workers. */
    private static final int SHARE = 1000;

    interface Visitor {
        /** Is called by several threads at once. */
        void visit(String name, Entry entry) throws IOException;
    }

    /** Level by level, so parents come first. What goes away meanwhile is passed over. */
    void walk(Workers workers, Visitor visitor) throws IOException {
        List<String> level = List.of("");
        while (!level.isEmpty()) {
            Queue<String> below = new ConcurrentLinkedQueue<>();
            Workers.Action<List<String>> visit = names -> {
                for (String name : names) {
                    Entry entry = at(name);
                    if (entry == null) continue;
                    visitor.visit(name, entry);
                    if (entry.directory()) below.add(name);
                }
            };
            workers.forEach(level, directory -> {
                List<String> names = children(directory);
                if (names.size() <= SHARE) visit.on(names);
                else
                    workers.forEach(
                            IntStream.iterate(0, at -> at < names.size(), at -> at + SHARE)
                                    .mapToObj(at -> names.subList(at, Math.min(names.size(), at + SHARE)))
                                    .toList(),
                            visit);
            });
            level = List.copyOf(below);
        }
    }

    /** @param directory empty for the root */
    List<String> children(String directory) throws IOException {
        String prefix = directory.isEmpty() ? "" : directory + "/";
        try (Stream<Path> children = Files.list(path(directory))) {
            return children.map(child -> prefix + nameOf(child))
                    .filter(name -> !directory.isEmpty() || !leftOut.contains(name))
                    .toList();
        } catch (NoSuchFileException | NotDirectoryException gone) {
            return List.of();
        }
    }

    @Nullable
    Entry at(String name) throws IOException {
        return Entry.of(path(name));
    }

    /** A String would go through the locale's encoding, and a URI does not. */
    Path path(String name) {
        return isPlain(name) ? root.resolve(name) : Path.of(URI.create("file://" + encoded(root + "/" + name)));
    }

    private static String nameOf(Path file) {
        String name = String.valueOf(file.getFileName());
        if (isPlain(name)) return name;
        String path = file.toUri().getRawPath().replaceFirst("/$", "");
        return decoded(path.substring(path.lastIndexOf('/') + 1));
    }

    private static boolean isPlain(String name) {
        for (int at = 0; at < name.length(); at++) if (name.charAt(at) > '~' || name.charAt(at) == '?') return false;
        return true;
    }

    /** The name as in a URL, which tells any two apart. */
    static String encoded(String name) {
        return URLEncoder.encode(name, StandardCharsets.ISO_8859_1)
                .replace("+", "%20")
                .replace("%2F", "/");
    }

    static String decoded(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.ISO_8859_1);
    }

    /** Empty for the root. */
    static String parentOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }

    /** What a symbolic link points to; empty for any other file. */
    String link(String name, Entry entry) throws IOException {
        return entry.link() ? Files.readSymbolicLink(path(name)).toString() : "";
    }

    /** Also below a directory that is read-only. */
    void remove(String name) throws IOException {
        Entry entry = at(name);
        if (entry == null) return;
        if (entry.directory()) for (String child : children(name)) remove(child);
        makeWritable(parentOf(name));
        Files.delete(path(name));
    }

    /** The mode is put right again with the rest of the metadata. */
    void makeWritable(String name) throws IOException {
        if (!Files.isWritable(path(name))) Files.setAttribute(path(name), "unix:mode", 0700);
    }
}
