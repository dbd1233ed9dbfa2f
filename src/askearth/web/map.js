// Makes the Leaflet map match a description that the server sends.
window.showOnMap = (id, wanted) => {
  const map = getElement(id).map;
  const state = (map.state ??= { layers: {} });
  if (!state.scale) {
    state.scale = L.control.scale({ imperial: false });
    map.on("move resize", () => swipe(map, state.swipe));
    map.on("draw:created", (e) => emitEvent("area", e.layer.getLatLngs()[0]));
  }
  wanted.scale ? state.scale.addTo(map) : state.scale.remove();
  if (wanted.view !== state.view && wanted.bounds) {
    map.invalidateSize();
    map.setMaxZoom(wanted.maxZoom);
    map.fitBounds(wanted.bounds, { animate: false });
  }
  state.view = wanted.view;
  ["image", "before", "classes", "evidence"].forEach((role, zIndex) => {
    const name = wanted.layers[role];
    if (state.layers[role]?.name !== name) {
      state.layers[role]?.remove();
      const options = { zIndex, bounds: wanted.bounds, maxZoom: 30, className: `layer-${role}` };
      state.layers[role] = name && L.tileLayer(`/tiles/${name}/{z}/{x}/{y}`, options).addTo(map);
      if (name) state.layers[role].name = name;
    }
  });
  state.layers.classes?.setOpacity(wanted.opacity);
  state.outline?.remove();
  const dashes = { color: "#fff", dashArray: "8 6", fill: false, interactive: false };
  state.outline = wanted.area && L.polygon(wanted.area, dashes).addTo(map);
  swipe(map, wanted.swipe);
};

// The earlier date shows to the left of the divider, and the later one with its map to the right.
function swipe(map, share) {
  map.state.swipe = share;
  const { before, classes } = map.state.layers;
  const x = map.containerPointToLayerPoint([map.getSize().x * share, 0]).x;
  const clip = (layer, left, right) => {
    const corners = `${left}px -1e6px, ${right}px -1e6px, ${right}px 1e6px, ${left}px 1e6px`;
    if (layer) layer.getContainer().style.clipPath = before ? `polygon(${corners})` : "";
  };
  clip(before, -1e6, x);
  clip(classes, x, 1e6);
}
