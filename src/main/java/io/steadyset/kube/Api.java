package io.steadyset.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.steadyset.api.Keys;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The API server in plain JSON, over the Kubernetes client's connection and credentials. The
 * client's own operations lack what safety needs here: a UID precondition on delete, and trees that
 * no model class has filtered. Every change to an existing object names its UID, so none can
 * become a create or hit a namesake.
 */
public final class Api {
    public static final String MERGE_PATCH = "application/merge-patch+json";
    public static final String JSON = "application/json";
    private static final String METADATA_LIST = JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
    private static final long TIMEOUT_SECONDS = 30;
    private static final long LOG_TIMEOUT_SECONDS = 2;
    private static final long REPLAY_SECONDS = 10;

    private final KubernetesClient client;
    private final String manager;
    private final boolean dryRun;
    private final String writeOptions;
    /** How long a request that begins now may take at most. */
    private final Supplier<Duration> timeLeft;

    public Api(KubernetesClient client) {
        this(client, Keys.FIELD_MANAGER, false, ChronoUnit.FOREVER::getDuration);
    }

    private Api(KubernetesClient client, String manager, boolean dryRun, Supplier<Duration> timeLeft) {
        this.timeLeft = timeLeft;
        this.manager = manager;
        this.client = client;
        this.dryRun = dryRun;
        this.writeOptions = "?fieldManager=" + manager + "&fieldValidation=Strict" + (dryRun ? "&dryRun=All" : "");
    }

    /** A client whose writes are validated and admitted, but not stored. */
    public Api dryRun() {
        return new Api(client, manager, true, timeLeft);
    }

    /** A client that writes under another field manager. */
    public Api as(String fieldManager) {
        return new Api(client, fieldManager, dryRun, timeLeft);
    }

    /** A client whose requests count as unanswered once this much time has passed from now. */
    public Api within(Duration time) {
        long start = System.nanoTime();
        return new Api(client, manager, dryRun, () -> time.minusNanos(System.nanoTime() - start));
    }

    /** Returns the object as the server then has it. */
    public ObjectNode write(Write write) {
        Kind kind = write.kind();
        Stored object = write.object();
        if (write instanceof Write.Patched patched) {
            ObjectNode body = patched.patch().deepCopy();
            ObjectNode metadata = body.withObject("/metadata").put("uid", object.uid());
            if (patched.exact()) metadata.put("resourceVersion", object.resourceVersion());
            return merge(kind, object, body);
        }
        if (write instanceof Write.StatusPatched patched) {
            ObjectNode body = Json.object().set("status", patched.status());
            body.putObject("metadata").put("uid", object.uid());
            return send("PATCH", kind.path(object) + "/status" + writeOptions, MERGE_PATCH, body);
        }
        if (write instanceof Write.Absent absent) return delete(absent);
        if (write instanceof Write.Resized resized) return resize(object, resized.patch());
        if (write instanceof Write.Evicted) return evict(object);
        if (write instanceof Write.Applied)
            return send("PATCH", kind.path(object) + writeOptions, "application/apply-patch+yaml", object.json());
        return write instanceof Write.Created ? create(kind, object.json()) : replace(kind, object.json());
    }

    /** The answer that {@link #write} would get. */
    public ObjectNode dryRun(Write write) {
        return dryRun().write(write);
    }

    public ObjectNode read(String path) {
        return send("GET", path, JSON, null);
    }

    /** For what a node may be slow to give. */
    public ObjectNode read(String path, Duration patience) {
        return answer(exchange("GET", path, JSON, null, patience.toSeconds()));
    }

    /** Lists in pages, so that the whole is never in memory. */
    public void forEach(Kind kind, String namespace, Consumer<ObjectNode> action) {
        String next = "";
        do {
            ObjectNode page = read(kind.path(namespace) + "?limit=500&continue=" + Names.encode(next));
            page.path("items").forEach(item -> action.accept((ObjectNode) item));
            next = page.at("/metadata/continue").asText();
        } while (!next.isEmpty());
    }

    /**
     * Shows each change since that resource version, until {@code last} accepts one.
     *
     * @return false if the server no longer knows them all
     */
    public boolean replay(Kind kind, String namespace, String version, Predicate<JsonNode> last) {
        HttpRequest request = client.getHttpClient()
                .newHttpRequestBuilder()
                .uri(client.getMasterUrl() + kind.path(namespace) + "?watch=true&timeoutSeconds=" + REPLAY_SECONDS
                        + "&resourceVersion=" + Names.encode(version))
                .build();
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            HttpResponse<AsyncBody> response = client.getHttpClient()
                    .consumeBytes(request, (chunks, body) -> {
                        for (ByteBuffer chunk : chunks) {
                            while (chunk.hasRemaining() && !reached.isDone()) {
                                byte next = chunk.get();
                                line.write(next);
                                if (next != '\n') continue;
                                if (last.test(Json.parseOrEmpty(line.toString(StandardCharsets.UTF_8))))
                                    reached.complete(true);
                                line.reset();
                            }
                        }
                        body.consume();
                    })
                    .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join();
            var unused = response.body().done().whenComplete((end, error) -> reached.complete(false));
            response.body().consume();
            boolean whole = reached.completeOnTimeout(false, 2 * REPLAY_SECONDS, TimeUnit.SECONDS)
                    .join();
            response.body().cancel();
            if (!response.isSuccessful() && response.code() != 410) throw new ApiError(response.code(), Json.object());
            return whole;
        } catch (CompletionException e) {
            throw unanswered(e);
        }
    }

    /** Whether the server lets us do what this SelfSubjectAccessReview describes. */
    public boolean allows(ObjectNode review) {
        return send("POST", "apis/authorization.k8s.io/v1/selfsubjectaccessreviews", JSON, review)
                .at("/status/allowed")
                .asBoolean();
    }

    /** A TokenRequest, which stores nothing. */
    public ObjectNode token(String namespace, String account, Duration life) {
        ObjectNode request = Json.object();
        request.putObject("spec").put("expirationSeconds", life.toSeconds());
        return send("POST", Kind.ACCOUNT.path(namespace, account) + "/token", JSON, request);
    }

    /** Whether the server lets the user do what this SubjectAccessReview describes. */
    public boolean allowsUser(ObjectNode review) {
        return send("POST", "apis/authorization.k8s.io/v1/subjectaccessreviews", JSON, review)
                .at("/status/allowed")
                .asBoolean();
    }

    /** A merge patch, as it is. */
    public ObjectNode merge(Kind kind, Stored object, JsonNode patch) {
        return send("PATCH", kind.path(object) + writeOptions, MERGE_PATCH, patch);
    }

    public Optional<ObjectNode> get(Kind kind, String namespace, String name) {
        try {
            return Optional.of(send("GET", kind.path(namespace, name), JSON, null));
        } catch (ApiError e) {
            if (e.code() == 404) return Optional.empty();
            throw e;
        }
    }

    public List<ObjectNode> list(Kind kind, String namespace, String labelSelector) {
        ObjectNode list =
                send("GET", kind.path(namespace) + "?labelSelector=" + Names.encode(labelSelector), JSON, null);
        return list.path("items").valueStream().map(ObjectNode.class::cast).toList();
    }

    /** For a kind that an optional role covers: without that role there are none. */
    public List<Stored> listIfAllowed(Kind kind, String namespace) {
        return unlessUnauthorised(kind, namespace, JSON);
    }

    /** As {@link #listIfAllowed}, with only the metadata of each object. */
    public List<Stored> metadataIfAllowed(Kind kind, String namespace) {
        return unlessUnauthorised(kind, namespace, METADATA_LIST);
    }

    private List<Stored> unlessUnauthorised(Kind kind, String namespace, String accepted) {
        try {
            return send("GET", kind.path(namespace), accepted, null)
                    .path("items")
                    .valueStream()
                    .<Stored>map(item -> new Stored.Any((ObjectNode) item))
                    .toList();
        } catch (ApiError e) {
            if (!e.unauthorised()) throw e;
            return List.of();
        }
    }

    public ObjectNode create(Kind kind, ObjectNode object) {
        return send("POST", kind.path(new Stored.Any(object).namespace()) + writeOptions, JSON, object);
    }

    /** Conditional on the UID and resource version in the object. */
    public ObjectNode replace(Kind kind, ObjectNode object) {
        return send("PUT", kind.path(new Stored.Any(object)) + writeOptions, JSON, object);
    }

    private ObjectNode resize(Stored pod, ObjectNode patch) {
        ObjectNode body = patch.deepCopy();
        body.putObject("metadata").put("uid", pod.uid());
        return send(
                "PATCH", Kind.POD.path(pod) + "/resize" + writeOptions, "application/strategic-merge-patch+json", body);
    }

    /** The end of a container's current log, or nothing if its node does not give that promptly. */
    public String log(Stored pod, String container, int lines, int bytes) {
        try {
            HttpResponse<byte[]> response = exchange(
                    "GET",
                    Kind.POD.path(pod) + "/log?container=" + Names.encode(container) + "&tailLines=" + lines
                            + "&limitBytes=" + bytes,
                    JSON,
                    null,
                    LOG_TIMEOUT_SECONDS);
            return response.isSuccessful() && response.body() != null
                    ? new String(response.body(), StandardCharsets.UTF_8)
                    : "";
        } catch (ApiError unanswered) {
            return "";
        }
    }

    private ObjectNode evict(Stored pod) {
        ObjectNode eviction = Json.object().put("apiVersion", "policy/v1").put("kind", "Eviction");
        eviction.putObject("metadata").put("name", pod.name()).put("namespace", pod.namespace());
        eviction.withObject("/deleteOptions/preconditions").put("uid", pod.uid());
        return send("POST", Kind.POD.path(pod) + "/eviction" + writeOptions, JSON, eviction);
    }

    /** Replaces the status of an object that is still exactly as it was read. The spec is not sent. */
    public ObjectNode replaceStatus(Kind kind, Stored object, JsonNode status) {
        ArrayNode patch = Json.MAPPER.createArrayNode();
        patch.addObject()
                .put("op", "replace")
                .put("path", "/metadata/resourceVersion")
                .put("value", object.resourceVersion());
        patch.addObject().put("op", "add").put("path", "/status").set("value", status);
        return send("PATCH", kind.path(object) + "/status" + writeOptions, "application/json-patch+json", patch);
    }

    /** The answer is the object if a finalizer keeps it. */
    private ObjectNode delete(Write.Absent write) {
        Stored object = write.object();
        ObjectNode options = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "DeleteOptions")
                .put("propagationPolicy", write.propagation());
        ObjectNode preconditions = options.putObject("preconditions").put("uid", object.uid());
        if (write.exact()) preconditions.put("resourceVersion", object.resourceVersion());
        // A delete takes its options from the body alone. In the query, this one only shows in the audit log.
        if (dryRun) options.putArray("dryRun").add("All");
        return send("DELETE", write.kind().path(object) + (dryRun ? "?dryRun=All" : ""), JSON, options);
    }

    /** @param contentType of the body, or with none of the answer */
    public ObjectNode send(String method, String path, String contentType, @Nullable JsonNode body) {
        return answer(exchange(method, path, contentType, body, TIMEOUT_SECONDS));
    }

    private static ObjectNode answer(HttpResponse<byte[]> response) {
        JsonNode answer;
        try {
            answer = Json.MAPPER.readTree(requireNonNullElse(response.body(), new byte[0]));
        } catch (IOException notJson) {
            answer = MissingNode.getInstance();
        }
        if (response.isSuccessful() && answer instanceof ObjectNode object) return object;
        throw new ApiError(response.code(), answer);
    }

    private HttpResponse<byte[]> exchange(
            String method, String path, String contentType, @Nullable JsonNode body, long seconds) {
        Duration wait = Collections.min(List.of(timeLeft.get(), Duration.ofSeconds(2 * seconds)));
        if (wait.isNegative()) throw unanswered(new TimeoutException());
        HttpRequest.Builder request = client.getHttpClient()
                .newHttpRequestBuilder()
                .uri(client.getMasterUrl().toString() + path)
                .header("Accept", body == null ? contentType : JSON)
                .timeout(seconds, TimeUnit.SECONDS);
        if (body != null) request.method(method, contentType, Json.text(body));
        try {
            return client.getHttpClient()
                    .sendAsync(request.build(), byte[].class)
                    .orTimeout(wait.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            throw unanswered(e);
        }
    }

    private static ApiError unanswered(Throwable failure) {
        if (failure.getCause() != null) return unanswered(failure.getCause());
        return new ApiError(
                0, Json.object().put("message", requireNonNullElse(failure.getMessage(), "no answer in time")));
    }
}
