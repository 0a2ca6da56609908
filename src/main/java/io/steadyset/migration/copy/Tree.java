package io.steadyset.migration.copy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a mounted volume. A name may be any bytes, which a Path keeps and a String would not.
 *
 * @param leftOut names in the root that are no part of the data
 */
record Tree(Path root, Set<String> leftOut) {
    interface Visitor {
        /** Returns whether to enter a directory. */
        boolean visit(Path relative, Entry entry) throws IOException;
    }

    /** Parents come first. What goes away meanwhile is passed over. */
    void walk(Visitor visitor) throws IOException {
        for (Path top : tops()) walk(top, visitor);
    }

    private void walk(Path path, Visitor visitor) throws IOException {
        Entry entry = Entry.of(path);
        if (entry == null || !visitor.visit(root.relativize(path), entry) || !entry.directory()) return;
        for (Path child : children(path)) walk(child, visitor);
    }

    List<Path> tops() throws IOException {
        return children(root).stream()
                .filter(path -> !leftOut.contains(path.getFileName().toString()))
                .toList();
    }

    @Nullable
    Entry at(Path relative) throws IOException {
        return Entry.of(root.resolve(relative));
    }

    /** The name as in a URL, which tells any two apart. */
    String name(Path relative) {
        return root.resolve(relative)
                .toUri()
                .getRawPath()
                .substring(root.toUri().getRawPath().length());
    }

    byte[] bytes(Path relative) {
        return URLDecoder.decode(name(relative).replaceFirst("/$", "").replace("+", "%2B"), StandardCharsets.ISO_8859_1)
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Also below a directory that is read-only. */
    static void remove(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) for (Path child : children(path)) remove(child);
        Path parent = requireNonNull(path.getParent());
        if (!Files.isWritable(parent)) Files.setAttribute(parent, "unix:mode", 0700);
        Files.delete(path);
    }

    private static List<Path> children(Path directory) throws IOException {
        try (Stream<Path> children = Files.list(directory)) {
            return children.toList();
        } catch (NoSuchFileException | NotDirectoryException gone) {
            return List.of();
        }
    }
}
