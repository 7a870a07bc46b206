use super::*;

#[test]
fn only_the_control_plane_publishes_ports_and_only_on_loopback() {
    for config in [official(2), built(2, "node", Path::new("/images"), &[])] {
        let published = json!([
            { "containerPort": 30080, "listenAddress": "127.0.0.1" },
            { "containerPort": 30443, "listenAddress": "127.0.0.1" },
        ]);
        let nodes = config["nodes"].as_array().unwrap();
        let found: Vec<_> = nodes
            .iter()
            .map(|node| &node["extraPortMappings"])
            .collect();
        assert_eq!(found, [&published, &Value::Null, &Value::Null]);
    }
}
