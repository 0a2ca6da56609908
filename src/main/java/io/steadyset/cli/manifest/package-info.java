/** Users' manifests: reading, converting and planning them. */
@NullMarked
package io.steadyset.cli.manifest;

import org.jspecify.annotations.NullMarked;
