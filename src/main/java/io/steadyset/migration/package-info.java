/** The kind VolumeMigration. Start at {@link io.steadyset.migration.Migration}. */
@NullMarked
package io.steadyset.migration;

import org.jspecify.annotations.NullMarked;
