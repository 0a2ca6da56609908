package io.steadyset.testing;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.steadyset.kube.Api;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** An HTTPS server on loopback with a certificate of its own, for the API server to call. */
public record LoopbackTls(int port, String certificate) {
    private static final String PASSWORD = "loopback";

    /** Makes the key unless it is there, and returns its certificate. */
    public static String certificateIn(Path keystore) {
        if (!Files.exists(keystore))
            Programs.run(
                            "",
                            Programs.jdk("keytool"),
                            "-genkeypair",
                            "-alias",
                            "server",
                            "-keyalg",
                            "EC",
                            "-dname",
                            "CN=loopback",
                            "-ext",
                            "san=ip:127.0.0.1",
                            "-keystore",
                            keystore.toString(),
                            "-storepass",
                            PASSWORD)
                    .orThrow();
        return Programs.unchecked(() -> Pem.of(
                "CERTIFICATE",
                KeyStore.getInstance(keystore.toFile(), PASSWORD.toCharArray())
                        .getCertificate("server")
                        .getEncoded()));
    }

    public static LoopbackTls serve(Path keystore, HttpHandler handler) {
        String certificate = certificateIn(keystore);
        return Programs.unchecked(() -> {
            KeyStore store = KeyStore.getInstance(keystore.toFile(), PASSWORD.toCharArray());
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, PASSWORD.toCharArray());
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(keys.getKeyManagers(), null, null);
            System.setProperty("sun.net.httpserver.nodelay", "true");
            HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.setHttpsConfigurator(new HttpsConfigurator(tls));
            server.setExecutor(Executors.newCachedThreadPool());
            server.createContext("/", handler);
            server.start();
            return new LoopbackTls(server.getAddress().getPort(), certificate);
        });
    }

    public static void reply(com.sun.net.httpserver.HttpExchange exchange, int code, String text) throws IOException {
        byte[] body = text.getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().add("Content-Type", Api.JSON);
        exchange.sendResponseHeaders(code, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
