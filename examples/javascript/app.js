// An ECS cluster that deploys in a new account. The same line works in every CDK language.
// Run "slr install" once in the region, then "npm install" and "npx aws-cdk deploy" here.
const { App, Stack, aws_ecs: ecs } = require("aws-cdk-lib");

const stack = new Stack(new App(), "Cluster");
stack.addTransform("EnsureServiceLinkedRoles");

new ecs.CfnCluster(stack, "Cluster", { capacityProviders: ["FARGATE", "FARGATE_SPOT"] });
