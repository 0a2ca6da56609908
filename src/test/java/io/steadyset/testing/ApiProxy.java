package io.steadyset.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.model.Json;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands on loopback between an operator and the real API server, and spoils the requests and watches that a test picks. */
public final class ApiProxy implements AutoCloseable {
    private static final Pattern NAMESPACE = Pattern.compile("/namespaces/([^/]+)/");
    private static final int LARGEST_EVENT = 4 << 20;
    private static final long STALL_MILLIS = 28_000;

    public record Request(String method, String path, boolean dryRun, String body) {
        /** Events are left out: they are sent on a best effort, and nothing depends on them. */
        public boolean writes() {
            return !method.equals("GET") && !path.endsWith("/events");
        }

        @Override
        public String toString() {
            return method + " " + path + (dryRun ? " (dry run)" : "");
        }
    }

    /** @param code what the operator is told: 200 for the server's own answer, and 0 for nothing */
    public record Fate(boolean reachesServer, int code) {
        public static final Fate PASS = new Fate(true, 200);
        public static final Fate DROP = new Fate(false, 0);
        public static final Fate DENY = new Fate(false, 400);
        /** No answer for longer than a webhook may take. */
        public static final Fate STALL = new Fate(false, 504);
    }

    public final Path kubeconfig;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Map<String, Function<Request, Fate>> rules = new ConcurrentHashMap<>();
    private final Set<String> muted = ConcurrentHashMap.newKeySet();
    private final Set<ServerWebSocket> watches = ConcurrentHashMap.newKeySet();
    private final Map<String, SimulatedKubelet> kubelets = new ConcurrentHashMap<>();
    private final HttpClient requests;
    private final WebSocketClient sockets;
    private final int serverPort;

    public ApiProxy(Cluster cluster) {
        this(cluster, "steadyset-system", "steadyset");
    }

    /** For the plugin, with the rights of an administrator. An API server proxies to no node on loopback, so this does that part. */
    public static ApiProxy toKubelets(Cluster cluster, List<SimulatedKubelet> kubelets) {
        String account = "admin-" + kubelets.get(0).node;
        cluster.kubectl("", "create", "serviceaccount", account, "-n", "default")
                .orThrow();
        cluster.kubectl(
                        "",
                        "create",
                        "clusterrolebinding",
                        account,
                        "--clusterrole=cluster-admin",
                        "--serviceaccount=default:" + account)
                .orThrow();
        ApiProxy proxy = new ApiProxy(cluster, "default", account);
        kubelets.forEach(
                kubelet -> proxy.kubelets.put("/api/v1/nodes/" + kubelet.node + "/proxy/stats/summary", kubelet));
        return proxy;
    }

    private ApiProxy(Cluster cluster, String namespace, String account) {
        serverPort = cluster.client.getMasterUrl().getPort();
        requests = vertx.createHttpClient(
                new HttpClientOptions().setSsl(true).setTrustAll(true).setVerifyHost(false),
                new PoolOptions().setHttp1MaxSize(32));
        sockets = vertx.createWebSocketClient(new WebSocketClientOptions()
                .setSsl(true)
                .setTrustAll(true)
                .setVerifyHost(false)
                .setMaxFrameSize(LARGEST_EVENT)
                .setMaxMessageSize(LARGEST_EVENT));
        int port = Programs.freePort();
        vertx.createHttpServer(new HttpServerOptions()
                        .setPerMessageWebSocketCompressionSupported(false)
                        .setPerFrameWebSocketCompressionSupported(false))
                .requestHandler(request -> {
                    if (request.headers().contains("Upgrade")) watch(request);
                    else if (kubelets.containsKey(request.path()))
                        vertx.executeBlocking(
                                        () -> Json.text(
                                                kubelets.get(request.path()).summary()),
                                        false)
                                .onSuccess(request.response()::end);
                    else request.body().onSuccess(body -> forward(request, body));
                })
                .listen(port, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        kubeconfig = cluster.kubeconfigOf(namespace, account);
        Programs.unchecked(() -> {
            ObjectNode config = (ObjectNode) Json.parse(Files.readString(kubeconfig));
            config.withObject("/clusters/0").putObject("cluster").put("server", "http://127.0.0.1:" + port);
            return Files.writeString(kubeconfig, Json.text(config));
        });
    }

    public void control(Workload workload, Function<Request, Fate> rule) {
        rules.put(workload.namespace(), rule);
    }

    public void controlClusterWide(Function<Request, Fate> rule) {
        rules.put("", rule);
    }

    /** The watches tell nothing more of this namespace, until they expire. */
    public void mute(Workload workload) {
        muted.add(workload.namespace());
    }

    /** Ends every watch as a server does whose history no longer reaches back far enough. Returns how many there were. */
    public int expireWatches() {
        List<ServerWebSocket> open = List.copyOf(watches);
        for (ServerWebSocket watch : open) {
            watches.remove(watch);
            watch.writeTextMessage(Json.text(Json.object().put("type", "ERROR").set("object", status(410))))
                    .onComplete(sent -> watch.close());
        }
        muted.clear();
        return open.size();
    }

    private void forward(HttpServerRequest request, Buffer body) {
        Matcher namespace = NAMESPACE.matcher(request.path());
        boolean dryRun = request.uri().contains("dryRun=")
                || (request.method().equals(HttpMethod.DELETE)
                        && body.toString().contains("dryRun"));
        Fate fate = rules.getOrDefault(namespace.find() ? namespace.group(1) : "", any -> Fate.PASS)
                .apply(new Request(request.method().name(), request.path(), dryRun, body.toString()));
        if (fate.equals(Fate.STALL)) {
            vertx.setTimer(STALL_MILLIS, timer -> spoil(request, fate.code()));
            return;
        }
        if (!fate.reachesServer()) {
            spoil(request, fate.code());
            return;
        }
        requests.request(request.method(), serverPort, "127.0.0.1", request.uri())
                .compose(upstream -> {
                    upstream.headers().setAll(request.headers()).remove("Transfer-Encoding");
                    return upstream.send(body)
                            .compose(answer -> answer.body().map(bytes -> {
                                if (fate.code() != 200) spoil(request, fate.code());
                                else
                                    request.response()
                                            .setStatusCode(answer.statusCode())
                                            .putHeader("Content-Type", Api.JSON)
                                            .end(bytes);
                                return bytes;
                            }));
                })
                .onFailure(unreachable -> spoil(request, 0));
    }

    private static void spoil(HttpServerRequest request, int code) {
        if (code == 0) request.connection().close();
        else
            request.response()
                    .setStatusCode(code)
                    .putHeader("Content-Type", Api.JSON)
                    .end(Json.text(status(code)));
    }

    private static ObjectNode status(int code) {
        return Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Status")
                .put("status", "Failure")
                .put("code", code)
                .put(
                        "reason",
                        Map.of(403, "Forbidden", 409, "Conflict", 410, "Expired", 429, "TooManyRequests")
                                .getOrDefault(code, "InternalError"))
                .put(
                        "message",
                        code == 403
                                ? "it is forbidden: User \"operator\" cannot do that"
                                : code == 400
                                        ? "admission webhook \"test\" denied the request: not here"
                                        : "the test answers " + code);
    }

    private void watch(HttpServerRequest request) {
        WebSocketConnectOptions target = new WebSocketConnectOptions()
                .setHost("127.0.0.1")
                .setPort(serverPort)
                .setURI(request.uri())
                .addHeader("Authorization", request.getHeader("Authorization"));
        request.toWebSocket().onSuccess(watch -> {
            var upstream = sockets.connect(target)
                    .onFailure(unreachable -> watch.close())
                    .onSuccess(server -> server.textMessageHandler(event -> {
                                if (watches.contains(watch)
                                        && (muted.isEmpty()
                                                || !muted.contains(Json.parse(event)
                                                        .at("/object/metadata/namespace")
                                                        .asText()))) watch.writeTextMessage(event);
                            })
                            .exceptionHandler(killed -> watch.close())
                            .closeHandler(closed -> watch.close()));
            watches.add(watch);
            watch.exceptionHandler(killed -> watch.close()).closeHandler(closed -> {
                watches.remove(watch);
                upstream.onSuccess(server -> server.close());
            });
        });
    }

    @Override
    public void close() {
        vertx.close();
    }
}
