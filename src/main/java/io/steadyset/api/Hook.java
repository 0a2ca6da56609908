package io.steadyset.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A question to the application: an HTTP call to a pod, or a command in the image of one of its containers.
 *
 * @param port a number or a name
 * @param jsonPointer where the answer has to hold {@code expected}
 * @param container the first if null
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RegisterForReflection
public record Hook(
        @Nullable JsonNode port,
        @Nullable String path,
        @Nullable Method method,
        @Nullable Scheme scheme,
        @Nullable List<Header> httpHeaders,
        @Nullable String body,
        @Nullable String jsonPointer,
        @JsonProperty("equals") @Nullable JsonNode expected,
        @Nullable List<String> command,
        @Nullable String container) {

    public enum Method {
        GET,
        POST,
        PUT,
        PATCH,
        DELETE
    }

    public enum Scheme {
        HTTP,
        HTTPS
    }

    public record Header(String name, String value) {}

    public Hook orMethod(Method usual) {
        return new Hook(
                port,
                path,
                requireNonNullElse(method, usual),
                scheme,
                httpHeaders,
                body,
                jsonPointer,
                expected,
                command,
                container);
    }

    public boolean runsCommand() {
        return command != null;
    }

    /** With a variable filled in, in the path, the body and the command. */
    public Hook replacing(String variable, String value) {
        return new Hook(
                port,
                path == null ? null : path.replace(variable, value),
                method,
                scheme,
                httpHeaders,
                body == null ? null : body.replace(variable, value),
                jsonPointer,
                expected,
                command == null
                        ? null
                        : command.stream()
                                .map(word -> word.replace(variable, value))
                                .toList(),
                container);
    }
}
