package io.steadyset.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.cli.output.Failure;
import io.steadyset.cli.output.Yaml11;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the Kubernetes objects in a YAML or JSON file. */
public final class ManifestFile {
    /** An alias can stand for many values, so they are counted as well as the bytes. */
    private static final int MOST_VALUES = 500_000;

    /** No object that the API server stores has a longer one, and the parser's time grows with its square. */
    private static final int LONGEST_WORD = 1536 << 10;

    /** @param place its file and line, for messages */
    public record Document(ObjectNode json, String place) implements Stored {
        public String kind() {
            return json.path("kind").asText();
        }

        public boolean isStatefulSet() {
            return kind().equals("StatefulSet")
                    && json.path("apiVersion").asText().equals("apps/v1");
        }

        /**
         * A StatefulSet with a misspelt apiVersion would be passed over in silence. Other API groups have a StatefulSet of
         * their own.
         */
        public void refuseMisspeltSet() {
            String version = json.path("apiVersion").asText();
            if (!isStatefulSet() && kind().equalsIgnoreCase("StatefulSet") && !version.contains("."))
                throw new Failure(place + ": " + version + " " + kind()
                        + " is not served; write apiVersion: apps/v1 and kind: StatefulSet");
            for (Kind ours : Kind.OURS) {
                if (kind().equalsIgnoreCase(ours.title())
                        && !isOurs(ours)
                        && (version.toLowerCase(Locale.ROOT).startsWith("steadyset")
                                || ours == Kind.STEADY_SET
                                || !version.contains(".")))
                    throw new Failure(place + ": " + version + " " + kind() + " is not served; write apiVersion: "
                            + Keys.API_VERSION + " and kind: " + ours.title());
            }
            if (version.startsWith(Keys.GROUP) && Kind.OURS.stream().noneMatch(this::isOurs))
                throw new Failure(place + ": " + version + " has no kind " + kind() + "; it has "
                        + String.join(", ", Kind.OURS.stream().map(Kind::title).toList()));
        }

        public boolean isOurs(Kind wanted) {
            return kind().equals(wanted.title())
                    && json.path("apiVersion").asText().equals(Keys.API_VERSION);
        }
    }

    private final String name;
    private final List<Document> documents = new ArrayList<>();
    private int values;
    private long characters;

    private ManifestFile(String name) {
        this.name = name;
    }

    /** @param file {@code -} for standard input */
    public static List<Document> read(String file) {
        try (InputStream input = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            return parse(file.equals("-") ? "stdin" : file, input.readNBytes(Yaml11.MOST_BYTES + 1));
        } catch (IOException e) {
            throw new Failure(file + ": "
                    + (Files.exists(Path.of(file))
                            ? "cannot be read" + (Files.isDirectory(Path.of(file)) ? "; give a file, not a folder" : "")
                            : "no such file"));
        }
    }

    public static List<Document> parse(String name, byte[] content) {
        if (content.length > Yaml11.MOST_BYTES) throw new Failure(name + ": larger than the limit of 16 MiB");
        ManifestFile file = new ManifestFile(name);
        Yaml11 yaml = new Yaml11();
        try {
            StringWriter decoded = new StringWriter(content.length);
            new UnicodeReader(new ByteArrayInputStream(content)).transferTo(decoded);
            String written = decoded.toString();
            // JSON is YAML, except that it may be indented with tabs.
            String text = written.stripLeading().startsWith("{") ? written.replace('\t', ' ') : written;
            file.refuseLongWords(text);
            for (Node node : yaml.documents(new StringReader(text))) {
                file.measure(node, 0);
                Object value = yaml.valueOf(node);
                if (value != null) file.add(Json.tree(value), file.place(node));
            }
        } catch (MarkedYAMLException e) {
            throw new Failure(name + ":" + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem());
        } catch (YAMLException | IllegalArgumentException e) {
            throw new Failure(name + ": " + e.getMessage());
        } catch (IOException e) {
            throw new Failure(name + ": not UTF-8, nor UTF-16 with a byte-order mark");
        }
        return file.documents;
    }

    private void refuseLongWords(String text) {
        int start = 0;
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) <= ' ' || text.charAt(at) == '"') start = at;
            else if (at - start > LONGEST_WORD)
                throw new Failure(name + ": a value in it is longer than the limit of 1.5 MiB");
        }
    }

    private void measure(Node node, int depth) {
        if (node instanceof ScalarNode scalar) characters += scalar.getValue().length();
        if (characters > Yaml11.MOST_BYTES)
            throw new Failure(place(node) + ": with its aliases written out, larger than the limit of 16 MiB");
        if (++values > MOST_VALUES || depth > Yaml11.DEEPEST)
            throw new Failure(place(node) + ": with its aliases written out, past the limit of " + MOST_VALUES
                    + " values or " + Yaml11.DEEPEST + " levels");
        if (node instanceof SequenceNode list) list.getValue().forEach(item -> measure(item, depth + 1));
        if (node instanceof MappingNode map)
            map.getValue()
                    .forEach(entry -> Stream.of(entry.getKeyNode(), entry.getValueNode())
                            .forEach(part -> measure(part, depth + 1)));
    }

    private void add(JsonNode object, String place) {
        if (!(object instanceof ObjectNode json)
                || !object.path("kind").isTextual()
                || !object.path("apiVersion").isTextual()) {
            throw new Failure(place + ": not a Kubernetes object; it needs apiVersion and kind");
        }
        if (json.path("kind").asText().endsWith("List") && json.has("items"))
            json.path("items").forEach(item -> add(item, place));
        else documents.add(new Document(json, place));
    }

    private String place(Node node) {
        return name + ":" + (node.getStartMark().getLine() + 1);
    }
}
