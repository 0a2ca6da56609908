package io.steadyset.cli.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.AbstractConstruct;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML as Kubernetes reads it: 0644 is octal and a bare y is true, but a date and 1:30 are text. */
public final class Yaml11 extends SafeConstructor {
    public static final int MOST_BYTES = 16 << 20;
    public static final int DEEPEST = 100;
    private static final int MOST_IN_A_DOCUMENT = 150_000;

    private static final Pattern SHORT_BOOLEAN = Pattern.compile("[yYnN]");
    private static final Pattern INTEGER =
            Pattern.compile("[-+]?(0b[01_]+|0o[0-7_]+|0[0-7_]*|[1-9][0-9_]*|0x[0-9a-fA-F_]+)");
    private static final Pattern FRACTION = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");

    public Yaml11() {
        super(limits());
        setAllowDuplicateKeys(false);
        var numbers = yamlConstructors.get(Tag.INT);
        yamlConstructors.put(Tag.INT, new AbstractConstruct() {
            @Override
            public Object construct(Node node) {
                String text = ((ScalarNode) node).getValue();
                return text.contains("o")
                        ? Integer.valueOf(text.replaceAll("0o|_", ""), 8)
                        : requireNonNull(numbers).construct(node);
            }
        });
        var words = yamlConstructors.get(Tag.BOOL);
        yamlConstructors.put(Tag.BOOL, new AbstractConstruct() {
            @Override
            public Object construct(Node node) {
                String text = ((ScalarNode) node).getValue();
                return text.length() == 1
                        ? text.equalsIgnoreCase("y")
                        : requireNonNull(words).construct(node);
            }
        });
    }

    private static LoaderOptions limits() {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(MOST_BYTES);
        options.setNestingDepthLimit(DEEPEST);
        options.setMaxAliasesForCollections(10_000);
        options.setAllowDuplicateKeys(false);
        return options;
    }

    /** The values are counted as they are read, since a document is held whole, at some hundred bytes for each. */
    public Iterable<Node> documents(java.io.Reader text) {
        var parser =
                new org.yaml.snakeyaml.parser.ParserImpl(new org.yaml.snakeyaml.reader.StreamReader(text), limits()) {
                    private int values;

                    @Override
                    public org.yaml.snakeyaml.events.Event getEvent() {
                        var event = super.getEvent();
                        if (event instanceof org.yaml.snakeyaml.events.NodeEvent && ++values > MOST_IN_A_DOCUMENT)
                            throw new YAMLException(
                                    "past the limit of " + MOST_IN_A_DOCUMENT + " values in one document");
                        if (event instanceof org.yaml.snakeyaml.events.DocumentEndEvent) values = 0;
                        return event;
                    }
                };
        Resolver resolver = new Resolver() {
            @Override
            protected void addImplicitResolvers() {
                addImplicitResolver(Tag.BOOL, BOOL, "yYnNtTfFoO");
                addImplicitResolver(Tag.BOOL, SHORT_BOOLEAN, "yYnN");
                addImplicitResolver(Tag.INT, INTEGER, "-+0123456789");
                addImplicitResolver(Tag.FLOAT, FRACTION, "-+0123456789.");
                addImplicitResolver(Tag.MERGE, MERGE, "<");
                addImplicitResolver(Tag.NULL, NULL, "~nN\0");
                addImplicitResolver(Tag.NULL, EMPTY, null);
            }
        };
        var composer = new org.yaml.snakeyaml.composer.Composer(parser, resolver, limits());
        return () -> Stream.generate(() -> composer.checkNode() ? composer.getNode() : null)
                .takeWhile(Objects::nonNull)
                .iterator();
    }

    @Nullable
    public Object valueOf(Node document) {
        return constructDocument(document);
    }

    /** Quotes whatever any YAML reader could take for something other than text. */
    public static String write(JsonNode object) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setSplitLines(false);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        Yaml yaml = new Yaml(new SafeConstructor(limits()), new Representer(options), options);
        yaml.addImplicitResolver(Tag.BOOL, SHORT_BOOLEAN, "yYnN");
        yaml.addImplicitResolver(
                Tag.INT, Pattern.compile("[-+]?(0[oOxXbB][0-9a-fA-F_]+|[0-9_.]+([eE][-+]?[0-9]+)?)"), "-+.0123456789");
        return yaml.dump(Json.MAPPER.convertValue(object, Object.class));
    }
}
