package io.steadyset.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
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
import java.util.stream.Stream;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the Kubernetes objects in a YAML or JSON file. */
public final class ManifestFile {
    /** An alias can stand for many values, so they are counted as well as the bytes. */
    private static final int MOST_VALUES = 2_000_000;

    /** @param place its file and line, for messages */
    public record Document(ObjectNode json, String place) implements Stored {
        public String kind() {
            return json.path("kind").asText();
        }

        boolean isStatefulSet() {
            return kind().equals("StatefulSet")
                    && json.path("apiVersion").asText().equals("apps/v1");
        }

        boolean isOurs(Kind wanted) {
            return kind().equals(wanted.title())
                    && json.path("apiVersion").asText().equals(Keys.API_VERSION);
        }
    }

    private final String name;
    private final List<Document> documents = new ArrayList<>();
    private int values;

    private ManifestFile(String name) {
        this.name = name;
    }

    /** @param file {@code -} for standard input */
    static List<Document> read(String file) {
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
            StringWriter decoded = new StringWriter();
            new UnicodeReader(new ByteArrayInputStream(content)).transferTo(decoded);
            // JSON is YAML, except that it may be indented with tabs.
            String text = decoded.toString().stripLeading().startsWith("{")
                    ? decoded.toString().replace('\t', ' ')
                    : decoded.toString();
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

    private void measure(Node node, int depth) {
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
