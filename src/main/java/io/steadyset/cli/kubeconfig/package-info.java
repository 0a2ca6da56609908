/** The plugin's connection to the cluster. */
@NullMarked
package io.steadyset.cli.kubeconfig;

import org.jspecify.annotations.NullMarked;
