package io.steadyset.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.kube.Writer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.KeyPairs;
import io.steadyset.model.KeyPairs.Pair;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;

/**
 * The certificate to serve: OLM's if it mounts one, else our own, which replicas share in a Secret.
 * Ours is renewed after two thirds of its life. The API server is told to trust the new one beside the
 * old, and it is served only once every replica has had time to do the same.
 * @param namespace the operator's own
 * @param name of the Secret and of the webhook configuration
 */
public record Certificates(Api api, String namespace, String name, Path provided, Duration lifetime) {

    public Pair current(Instant now) throws IOException {
        if (Files.exists(provided.resolve("tls.crt")))
            return new Pair(
                    Files.readString(provided.resolve("tls.crt")), Files.readString(provided.resolve("tls.key")));
        // If two replicas start together, this one may lose both writes to the other.
        // It must not be ready without a certificate.
        for (int lost = 0; ; lost++) {
            try {
                return ours(now);
            } catch (ApiError e) {
                if (e.code() != 409 || lost == 2) throw e;
            }
        }
    }

    private Pair ours(Instant now) {
        Stored configuration = new Stored.Any(api.read(Kind.WEBHOOK.path("", name)));
        JsonNode client = configuration.json().at("/webhooks/0/clientConfig");
        String host = client.has("url")
                ? URI.create(client.path("url").asText()).getHost()
                : client.at("/service/name").asText() + "."
                        + client.at("/service/namespace").asText() + ".svc";

        Stored secret = renewed(host, now);
        Pair newest = pair(secret, "tls");
        Pair previous = pair(secret, "previous");
        String bundle = Base64.getEncoder()
                .encodeToString((previous.certificate() + newest.certificate()).getBytes(StandardCharsets.UTF_8));
        ObjectNode trusting = configuration.json().deepCopy();
        trusting.path("webhooks")
                .forEach(webhook ->
                        ((ObjectNode) webhook).withObject("/clientConfig").put("caBundle", bundle));
        if (!trusting.equals(configuration.json())) new Writer(api).write(Write.replaced(Kind.WEBHOOK, trusting));

        Duration settling = Collections.min(List.of(Duration.ofMinutes(1), lifetime.dividedBy(6)));
        return previous.key().isEmpty() || now.isAfter(issued(secret).plus(settling)) ? newest : previous;
    }

    private Stored renewed(String host, Instant now) {
        Stored old = api.get(Kind.SECRET, namespace, name).map(Stored.Any::new).orElse(null);
        boolean usable = old != null
                && value(old, "host").equals(host)
                && now.isBefore(issued(old).plus(lifetime));
        if (old != null
                && usable
                && now.isBefore(issued(old).plus(lifetime.dividedBy(3).multipliedBy(2)))) return old;

        Pair fresh = KeyPairs.create(host, now, lifetime);
        Pair previous = old != null && usable ? pair(old, "tls") : new Pair("", "");
        ObjectNode secret = old != null
                ? old.json().deepCopy()
                : Json.object().put("apiVersion", "v1").put("kind", "Secret");
        secret.withObject("/metadata").put("name", name).put("namespace", namespace);
        secret.putObject("stringData")
                .put("host", host)
                .put("issued", now.toString())
                .put("tls.crt", fresh.certificate())
                .put("tls.key", fresh.key())
                .put("previous.crt", previous.certificate())
                .put("previous.key", previous.key());
        // Of two replicas that do this at once, one gets a conflict and takes the other's.
        return new Stored.Any(new Writer(api)
                .write(old != null ? Write.replaced(Kind.SECRET, secret) : Write.created(Kind.SECRET, secret)));
    }

    private static Instant issued(Stored secret) {
        return Instant.parse(value(secret, "issued"));
    }

    private static Pair pair(Stored secret, String name) {
        return new Pair(value(secret, name + ".crt"), value(secret, name + ".key"));
    }

    private static String value(Stored secret, String key) {
        return new String(
                Base64.getDecoder().decode(secret.json().path("data").path(key).asText()), StandardCharsets.UTF_8);
    }
}
