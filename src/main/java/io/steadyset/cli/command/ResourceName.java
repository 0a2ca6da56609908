package io.steadyset.cli.command;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Takes {@code sts/db} for {@code db}. Each command finds the kind by itself, so one that it never acts on is refused. */
@RegisterForReflection
final class ResourceName implements CommandLine.ITypeConverter<String> {
    private static final Pattern KIND = Pattern.compile(
            "(?i)(sts|sset|stschange|volmig|volscaler|stspolicy|statefulsetpolicy|statefulsetpolicies|(statefulset|steadyset|statefulsetchange|volumemigration|volumeautoscaler)s?)(\\.[a-z0-9.]+)?/");

    @Override
    public String convert(String text) {
        Matcher kind = KIND.matcher(text);
        String name = kind.lookingAt() ? text.substring(kind.end()) : text;
        if (name.isEmpty() || name.contains("/"))
            throw new CommandLine.TypeConversionException(text + " is not a name like db or sts/db");
        return name;
    }
}
