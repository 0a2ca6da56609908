package io.steadyset.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.kube.Writer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.Write;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The API server calls a webhook with no credentials, as any pod can. So each webhook whose manifest has no path gets a random one, which
 * only the API server and the readers of its configuration know.
 *
 * @param name of the webhook configuration
 */
record SecretPath(Api api, String name) {
    private static final String START = "/admit/";

    /** Fills in what is missing, and returns the path. Empty if every webhook has a public one. */
    Optional<String> ensure() {
        // Of two replicas that do this at once, one takes the other's.
        for (int lost = 0; ; lost++) {
            try {
                return fillIn(api.read(Kind.WEBHOOK.path("", name)));
            } catch (ApiError e) {
                if (e.code() != 409 || lost == 2) throw e;
            }
        }
    }

    private Optional<String> fillIn(ObjectNode configuration) {
        List<ObjectNode> clients = configuration
                .path("webhooks")
                .valueStream()
                .map(webhook -> ((ObjectNode) webhook).withObject("/clientConfig"))
                .toList();
        Optional<String> known = clients.stream()
                .map(SecretPath::of)
                .filter(path -> path.startsWith(START))
                .findFirst();
        List<ObjectNode> bare =
                clients.stream().filter(client -> of(client).isEmpty()).toList();
        if (bare.isEmpty()) return known;
        String path = known.orElseGet(() -> START + UUID.randomUUID());
        for (ObjectNode client : bare) {
            if (client.has("url")) client.put("url", client.path("url").asText() + path);
            else client.withObject("/service").put("path", path);
        }
        new Writer(api).write(Write.replaced(Kind.WEBHOOK, configuration));
        return Optional.of(path);
    }

    private static String of(JsonNode client) {
        return client.has("url")
                ? URI.create(client.path("url").asText()).getPath()
                : client.at("/service/path").asText();
    }
}
