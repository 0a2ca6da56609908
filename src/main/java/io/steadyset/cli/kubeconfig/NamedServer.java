package io.steadyset.cli.kubeconfig;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.steadyset.cli.output.Failure;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/** A kubeconfig's {@code tls-server-name}: the name that the certificate must have, in place of the URL's. The library cannot send it as SNI. */
final class NamedServer extends X509ExtendedTrustManager {
    private static final Set<Object> DNS_AND_IP = Set.of(2, 7);

    private final String name;
    private final X509TrustManager authorities;

    private NamedServer(String name, X509TrustManager authorities) {
        this.name = name;
        this.authorities = authorities;
    }

    static void verify(String name, Config config, io.fabric8.kubernetes.client.http.HttpClient.Builder http) {
        if (config.isTrustCerts()) return;
        try {
            http.sslContext(
                    SSLUtils.keyManagers(config),
                    new TrustManager[] {new NamedServer(name, (X509TrustManager) SSLUtils.trustManagers(config)[0])});
        } catch (GeneralSecurityException | IOException e) {
            throw new Failure("the kubeconfig's certificates cannot be read");
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        authorities.checkServerTrusted(chain, type);
        if (Stream.ofNullable(chain[0].getSubjectAlternativeNames())
                .flatMap(Collection::stream)
                .filter(entry -> DNS_AND_IP.contains(entry.get(0)))
                .map(entry -> entry.get(1).toString())
                .noneMatch(has ->
                        has.equalsIgnoreCase(name) || has.equalsIgnoreCase(name.replaceFirst("^[^.]+\\.", "*."))))
            throw new CertificateException("its certificate is not for " + name);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        authorities.checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities.getAcceptedIssuers();
    }
}
